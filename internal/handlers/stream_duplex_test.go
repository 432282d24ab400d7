package handlers

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestABodyOfKnownLengthThatComesLiveIsAnsweredLive(t *testing.T) {
	t.Parallel()
	s := newTestServer(t)
	s.teachHome()
	body, input := io.Pipe()
	defer input.Close()
	sound := said(t, "", "lights-1", "")
	go func() { _, _ = io.WriteString(input, sound) }() // a failure shows in what is received
	request, err := http.NewRequestWithContext(patient(t), http.MethodPost, s.url+homeStream, body)
	if err != nil {
		t.Fatal(err)
	}
	request.ContentLength = 1 << 30
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if line, err := bufio.NewReader(response.Body).ReadString('\n'); !strings.Contains(line, `"lights"`) {
		t.Errorf("got %q, %v", line, err)
	}
}
