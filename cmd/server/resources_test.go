package main

import (
	"errors"
	"log/slog"
	"strings"
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

func TestOnlyAnUnreadableCgroupIsLogged(t *testing.T) {
	for cause, wantLogged := range map[error]bool{
		memlimit.ErrNoLimit:             false,
		memlimit.ErrNoCgroup:            false,
		errors.New("permission denied"): true,
	} {
		var log strings.Builder
		bytes, err := availableMemory(func() (uint64, error) { return 0, cause }, slog.New(slog.NewTextHandler(&log, nil)))
		if err != nil || bytes == 0 || strings.Contains(log.String(), cause.Error()) != wantLogged {
			t.Errorf("%v: got %d and %v, and the log has %q", cause, bytes, err, log.String())
		}
	}
}
