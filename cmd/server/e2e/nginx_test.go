package e2e

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/engram/engram/internal/testenv"
	"github.com/engram/engram/internal/testenv/launch"
)

const nginxConfig = `daemon off; master_process off; pid pid; error_log stderr;
events {}
http {
	access_log off;
	client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
	uwsgi_temp_path uwsgi; scgi_temp_path scgi;
	server { listen %s; %s }
}`

// behindNginx returns the server as it is reached under /engram through nginx with this location block.
func behindNginx(t *testing.T, s *server, location string) *server {
	program := testenv.Program(t, "nginx")
	dir := t.TempDir()
	address := launch.FreeAddress(t)
	location = strings.ReplaceAll(location, "http://127.0.0.1:8080", s.url)
	succeed(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, nginxConfig, address, location), 0o600))
	proxied := &server{url: "http://" + address + "/engram"}
	launch.Program(t, proxied.url+"/readyz", exec.Command(program, "-p", dir, "-c", "nginx.conf", "-e", "stderr"))
	return proxied
}

func repositoryFile(t *testing.T, name string) string {
	content, err := os.ReadFile(filepath.Join(testenv.Root(), filepath.FromSlash(name)))
	succeed(t, err)
	return string(content)
}

// teachLights teaches a word, and returns a WAV file that has it between two pauses.
func teachLights(t *testing.T, s *server) string {
	s.must(t, request{method: "PUT", path: recogniserPath, body: "{}"})
	for _, name := range []string{"samples/lights-1.wav", "samples/lights-2.wav"} {
		s.must(t, request{
			method: "POST",
			path:   recogniserPath + "/words/lights/examples",
			body:   repositoryFile(t, name),
		})
	}
	return repositoryFile(t, "samples/lights-1.wav") + strings.Repeat("\x00", 64<<10)
}

func TestALongRecordingPassesThroughNginx(t *testing.T) {
	t.Parallel()
	direct := start(t, "memory")
	word := teachLights(t, direct)
	repeats := 12 << 20 / len(word)
	recording := request{
		method: "POST",
		path:   recogniserPath + "/stream",
		body:   word + strings.Repeat(word[44:], repeats-1),
	}
	want := direct.must(t, recording)
	if heard := bytes.Count(want, []byte(`"lights"`)); heard < repeats/2 {
		t.Fatalf("%d of %d words were heard: %.300s", heard, repeats, want)
	}
	const plain = `location /engram/ { proxy_pass http://127.0.0.1:8080/; client_max_body_size 0; `
	for name, location := range map[string]string{
		"as shipped": repositoryFile(t, "deploy/nginx/engram.conf"),
		"by default": plain + `}`,
		"unbuffered": plain + `proxy_http_version 1.1; proxy_request_buffering off; proxy_buffering off; }`,
	} {
		if got := behindNginx(t, direct, location).must(t, recording); !bytes.Equal(got, want) {
			t.Errorf("%s, the answer ends: %s", name, got[max(0, len(got)-300):])
		}
	}
}

func TestPagesIDsAndSocketsWorkUnderAPathPrefix(t *testing.T) {
	t.Parallel()
	s := behindNginx(t, start(t, "memory"), repositoryFile(t, "deploy/nginx/engram.conf"))

	addresses := regexp.MustCompile(`(?:href=|src=|new URL\()"([^"#]+)"`)
	for _, page := range []string{"/", "/docs", "/docs/"} {
		base, err := url.Parse(s.url + page)
		succeed(t, err)
		for _, found := range addresses.FindAllSubmatch(s.must(t, request{method: "GET", path: page}), -1) {
			target, err := base.Parse(string(found[1]))
			succeed(t, err)
			path, within := strings.CutPrefix(target.String(), s.url)
			if !within {
				t.Fatalf("%s points out of the prefix, to %s", page, target)
			}
			s.must(t, request{method: "GET", path: path})
		}
	}

	s.must(t, request{method: "PUT", path: "/v1/networks/n", body: `{"length":8}`})
	s.must(t, request{"POST", "/v1/networks/n/codes", "text/csv", "id,hex\ncats/50% é.jpg,b4\nother,0f\n"})
	s.must(t, request{method: "GET", path: "/v1/networks/n/codes/" + url.PathEscape("cats/50% é.jpg")})
	page := s.must(t, request{method: "GET", path: "/v1/networks/n/codes?limit=1"})
	if !bytes.Contains(page, []byte("next_cursor")) {
		t.Errorf("the query was lost: %s", page)
	}

	word := teachLights(t, s)
	streamURL := s.url + recogniserPath + "/stream"
	conn, _, err := websocket.Dial(t.Context(), streamURL, nil) //nolint:bodyclose // the library does
	succeed(t, err)
	defer func() { _ = conn.CloseNow() }()
	succeed(t, conn.Write(t.Context(), websocket.MessageBinary, []byte(word)))
	if _, line, err := conn.Read(t.Context()); !bytes.Contains(line, []byte(`"lights"`)) {
		t.Errorf("the socket gave %s, %v", line, err)
	}
}
