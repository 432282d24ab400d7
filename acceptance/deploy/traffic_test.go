package deploy

import (
	"fmt"
	"strings"
	"testing"

	"github.com/engram/engram/acceptance/internal/rig"
)

// traffic uses every feature that the dashboard shows.
type traffic struct {
	server rig.Client
	events []string
}

func newTraffic(t *testing.T, server rig.Client) traffic {
	t.Helper()
	tr := traffic{server: server}
	for channel := range 40 {
		tr.events = append(tr.events, fmt.Sprintf(`{"channel":%d,"time":%g}`, channel*17%40, 0.015*float64(channel)))
	}
	server.Do(t, "PUT", "/v1/networks/codes", `{"length":64}`)
	server.Do(t, "PUT", "/v1/recognisers/gestures", `{"input":"events","channels":40}`)
	server.Do(t, "POST", "/v1/recognisers/gestures/words/wave/examples", tr.clip())
	return tr
}

func (tr traffic) clip() string {
	return `{"events":[` + strings.Join(tr.events, ",") + `]}`
}

func (tr traffic) round(t *testing.T) {
	t.Helper()
	const probe = `{"hex":"0123456789abcde0"}`
	tr.server.Do(t, "POST", "/v1/networks/codes/codes",
		`{"codes":[{"hex":"0123456789abcdef"},{"hex":"ffff0000ffff0000"},{"id":"spare","hex":"00ff00ff00ff00ff"}]}`)
	tr.server.Do(t, "DELETE", "/v1/networks/codes/codes/spare", "") // so that the next round writes again
	tr.server.Do(t, "POST", "/v1/networks/codes/recall", `{"probe":`+probe+`}`)
	tr.server.Do(t, "POST", "/v1/networks/codes/recall/batch", `{"probes":[`+probe+`],"dynamics":{"model":"hopfield"}}`)
	tr.server.Do(t, "POST", "/v1/recognisers/gestures/recognise", tr.clip())
	tr.server.Send(t, "POST", "/v1/recognisers/gestures/stream", "application/x-ndjson", strings.Join(tr.events, "\n"))
}
