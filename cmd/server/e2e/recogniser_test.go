package e2e

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/internal/testenv"
)

const recogniserPath = "/v1/recognisers/r"

// recogniser is a subject that is taught several clips at a time. It holds the
// word of each clip, by the clip's digest.
type recogniser struct {
	wav    []byte
	random *rand.Rand
}

func newRecogniser(t *testing.T) *recogniser {
	wav, err := os.ReadFile(filepath.Join(testenv.Root(), "samples", "lights-1.wav"))
	succeed(t, err)
	return &recogniser{wav, rand.New(rand.NewPCG(2, 0))}
}

func digest(clip []byte) string { return fmt.Sprintf("%x", sha256.Sum256(clip)) }

func (r *recogniser) propose(before holding) (request, holding) {
	word := fmt.Sprint("word", r.random.IntN(3))
	after := maps.Clone(before)
	maps.DeleteFunc(after, func(_, taught string) bool { return taught == word })
	switch choice := r.random.IntN(20); {
	case before == nil:
		return request{method: "PUT", path: recogniserPath, body: "{}"}, holding{}
	case choice == 0:
		return request{method: "DELETE", path: recogniserPath}, nil
	case choice < 10 && len(after) < len(before):
		return request{method: "DELETE", path: recogniserPath + "/words/" + word}, after
	}

	after = maps.Clone(before)
	var body strings.Builder
	form := multipart.NewWriter(&body)
	for range 3 {
		// The low bytes of the last samples make each clip a new one.
		for sample := 1; sample <= 8; sample++ {
			r.wav[len(r.wav)-2*sample] = byte(r.random.Uint32())
		}
		part, _ := form.CreateFormFile("file", "clip.wav") // a Builder never fails
		_, _ = part.Write(r.wav)
		after[digest(r.wav)] = word
	}
	form.Close()
	return request{
		"POST",
		recogniserPath + "/words/" + word + "/examples",
		form.FormDataContentType(),
		body.String(),
	}, after
}

func (r *recogniser) fetch(t *testing.T, s *server) holding {
	t.Helper()
	show := request{method: "GET", path: recogniserPath}
	if s.send(show).status == http.StatusNotFound {
		return nil
	}
	var shown struct {
		Words []struct {
			Word     string `json:"word"`
			Examples []struct {
				ID string `json:"id"`
			} `json:"examples"`
		} `json:"words"`
	}
	succeed(t, json.Unmarshal(s.must(t, show), &shown))
	held := holding{}
	for _, w := range shown.Words {
		for _, example := range w.Examples {
			held[digest(s.must(t, request{
				method: "GET",
				path:   recogniserPath + "/words/" + w.Word + "/examples/" + example.ID,
			}))] = w.Word
		}
	}
	return held
}
