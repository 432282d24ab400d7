// Package e2e tests the real server binary through HTTP while things fail: the
// process is killed, its disk fills, or PostgreSQL restarts under its replicas.
// It is also tested behind nginx, and under more load than its memory allows.
package e2e
