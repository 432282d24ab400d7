package e2e

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

// holding is what one network or recogniser holds, by id. It is nil if the
// thing does not exist.
type holding map[string]string

func (h holding) equal(other holding) bool {
	return (h == nil) == (other == nil) && maps.Equal(h, other)
}

// subject is a thing that only one client writes to.
type subject interface {
	// propose returns a random write, and what the thing holds after it.
	propose(before holding) (request, holding)
	// fetch returns what the server says that it holds.
	fetch(t *testing.T, s *server) holding
}

// network is a subject whose writes have up to batch codes each.
type network struct {
	path   string
	batch  int
	random *rand.Rand
}

func newNetwork(number, batch int) *network {
	return &network{fmt.Sprint("/v1/networks/n", number), batch, rand.New(rand.NewPCG(1, uint64(number)))}
}

func (n *network) create() request {
	return request{method: "PUT", path: n.path, body: `{"length":1024}`}
}

func (n *network) propose(before holding) (request, holding) {
	after := maps.Clone(before)
	first := n.random.IntN(2 * n.batch)
	switch choice := n.random.IntN(40); {
	case before == nil:
		return n.create(), holding{}
	case choice == 0:
		return request{method: "DELETE", path: n.path}, nil
	case choice < 6:
		var ids []string
		for id := first; id < first+n.batch; id++ {
			delete(after, fmt.Sprint(id))
			ids = append(ids, fmt.Sprintf(`"%d"`, id))
		}
		return request{
			method: "POST",
			path:   n.path + "/codes/delete",
			body:   `{"ids":[` + strings.Join(ids, ",") + `]}`,
		}, after
	case choice < 12:
		clear(after)
		return n.upload("PUT", first, after), after
	}
	return n.upload("POST", first, after), after
}

// upload returns a request with new codes for the ids from first on, and puts them in into.
func (n *network) upload(method string, first int, into holding) request {
	var file strings.Builder
	file.WriteString("id,hex\n")
	for id := first; id < first+n.batch; id++ {
		hex := strings.Repeat(fmt.Sprintf("%016x", n.random.Uint64()), 16)
		into[fmt.Sprint(id)] = hex
		fmt.Fprintf(&file, "%d,%s\n", id, hex)
	}
	return request{method, n.path + "/codes", "text/csv", file.String()}
}

func (n *network) fetch(t *testing.T, s *server) holding {
	t.Helper()
	export := request{method: "GET", path: n.path + "/codes", contentType: "application/x-ndjson"}
	if s.send(request{method: "GET", path: n.path}).status == http.StatusNotFound {
		return nil
	}
	held := holding{}
	for line := range bytes.Lines(s.must(t, export)) {
		var code struct {
			ID  string `json:"id"`
			Hex string `json:"hex"`
		}
		succeed(t, json.Unmarshal(line, &code))
		held[code.ID] = code.Hex
	}
	return held
}
