//go:build !linux

package pgtest

import "syscall"

// unprivileged starts PostgreSQL as the caller, who must not be root.
func unprivileged(string) (*syscall.SysProcAttr, error) { return nil, nil }
