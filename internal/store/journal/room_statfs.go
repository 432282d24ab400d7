//go:build linux || darwin

package journal

import "syscall"

// freeBytes returns the room on the file system of a path, if it can be told.
func freeBytes(path string) (free int64, known bool) {
	var disk syscall.Statfs_t
	if err := syscall.Statfs(path, &disk); err != nil || disk.Blocks == 0 {
		return 0, false
	}
	return int64(float64(disk.Bavail) * float64(disk.Bsize)), true
}
