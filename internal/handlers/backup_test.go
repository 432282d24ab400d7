package handlers

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/engram/engram/internal/store"
)

func TestBackupRestoresIntoAServerThatAnswersTheSame(t *testing.T) {
	source := newTestServer(t)
	source.do("PUT", "/v1/networks/n", `{"length":9,"defaults":{"max_distance":2}}`).want(201)
	source.do("POST", "/v1/networks/n/codes",
		`{"codes":[{"id":"a","hex":"1b4","output":{"values":[0.5]},"metadata":{"k":"v"}}]}`).want(200)
	backup := source.do("GET", "/v1/backup", "").want(200)

	file := filepath.Join(t.TempDir(), "engram.db")
	if err := store.Restore(t.Context(), file, bytes.NewReader(backup.body)); err != nil {
		t.Fatal(err)
	}
	restored := newTestServer(t, func(s *setup) { s.store.Location = file })
	for _, path := range []string{"/v1/networks", "/v1/networks/n/codes"} {
		got, want := restored.do("GET", path, "").want(200), source.do("GET", path, "")
		if !bytes.Equal(got.body, want.body) {
			t.Errorf("%s: got %s, want %s", path, got.body, want.body)
		}
	}
}

func TestBackupNeedsTheKeyThatMayDoEverything(t *testing.T) {
	s := newTestServer(t, func(s *setup) { s.Access = Access{APIKey: "owner-key", ReadKey: "reader-key"} })
	s.do("GET", "/v1/backup", "").wantProblem(401)
	s.do("GET", "/v1/backup", "", "Authorization: Bearer reader-key").wantProblem(403)
	s.do("GET", "/v1/backup", "", "Authorization: Bearer owner-key").want(200)
}
