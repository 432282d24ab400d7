package pgtest

import (
	"os"
	"syscall"
)

// unprivileged returns how to start PostgreSQL, which refuses to run as root,
// and gives dir to the account that it will have. The server does not outlive
// a test that panics.
func unprivileged(dir string) (*syscall.SysProcAttr, error) {
	const nobody = 65534
	attr := &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	if os.Geteuid() != 0 {
		return attr, nil
	}
	attr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	return attr, os.Chown(dir, nobody, nobody)
}
