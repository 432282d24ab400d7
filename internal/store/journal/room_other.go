//go:build !linux && !darwin

package journal

func freeBytes(string) (free int64, known bool) { return 0, false }
