package deploy

import (
	"errors"
	"testing"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/cog/plugins"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"

	"github.com/engram/engram/acceptance/internal/rig"
)

const dashboardFile = "deploy/grafana/dashboards/engram.json"

func TestDashboardFitsGrafanasSchema(t *testing.T) {
	plugins.RegisterDefaultPlugins()
	var board dashboard.Dashboard //nolint:staticcheck // its successor needs a newer Grafana than many run
	err := board.UnmarshalJSONStrict([]byte(rig.Read(t, dashboardFile)))
	// The SDK reports success as an empty list of errors.
	if list, ok := errors.AsType[cog.BuildErrors](err); err != nil && (!ok || len(list) > 0) {
		t.Fatal(err)
	}
	if len(board.Panels) == 0 {
		t.Fatal("no panels")
	}
}
