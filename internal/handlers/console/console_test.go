package console

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func get(target, etag string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(http.MethodGet, target, nil), httptest.NewRecorder()
	request.Header.Set("If-None-Match", etag)
	Handler().ServeHTTP(response, request)
	return response
}

func TestEveryFileIsServedWithItsTypeAndThePolicy(t *testing.T) {
	err := fs.WalkDir(static, "static", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		want, err := static.ReadFile(name)
		target := strings.Replace(name, "static", "/console", 1)
		if entry.Name() == "index.html" {
			target = "/"
		}
		got := get(target, "")
		if got.Code != http.StatusOK || got.Body.String() != string(want) {
			t.Errorf("%s: status %d with %d bytes, want 200 with %d", target, got.Code, got.Body.Len(), len(want))
		}
		if got.Header().Get("Content-Type") == "" || !strings.HasPrefix(got.Header().Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s: headers %v", target, got.Header())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyAnUnchangedFileIsNotSentAgain(t *testing.T) {
	etag := get("/", "").Header().Get("ETag")
	if got := get("/", etag).Code; got != http.StatusNotModified {
		t.Errorf("the same file: status %d, want 304", got)
	}
	if got := get("/console/app.js", etag).Code; got != http.StatusOK {
		t.Errorf("another file: status %d, want 200", got)
	}
}

func TestNothingElseIsServed(t *testing.T) {
	for _, target := range []string{"/console/", "/console/lib", "/console/missing.js", "/console/../console.go"} {
		if got := get(target, "").Code; got != http.StatusNotFound {
			t.Errorf("%s: status %d, want 404", target, got)
		}
	}
}
