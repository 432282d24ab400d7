package deploy

import (
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/engram/engram/acceptance/internal/rig"
	"github.com/engram/engram/internal/testenv"
	"github.com/engram/engram/internal/testenv/launch"
)

func TestAlertRules(t *testing.T) {
	rig.Run(t, nil, "promtool", "test", "rules", rig.Path("deploy/prometheus/alerts_test.yml"))
	tests, guide := rig.Read(t, "deploy/prometheus/alerts_test.yml"), rig.Read(t, "docs/operations.md")
	for _, alert := range captures(`alert: (\w+)`, rig.Read(t, "deploy/prometheus/alerts.yml")) {
		if !strings.Contains(tests, alert) || !strings.Contains(guide, alert) {
			t.Errorf("%s lacks a test or a row in docs/operations.md", alert)
		}
	}
}

func TestEveryQueryHasData(t *testing.T) {
	testenv.Program(t, "prometheus")
	server := rig.Start(t, rig.APIKey)
	prometheus := startPrometheus(t, server)
	traffic := newTraffic(t, server)

	var empty []string
	queries := slices.Concat(dashboardQueries(t), captures(`(engram_\w+)`, rig.Read(t, "deploy/prometheus/alerts.yml")))
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(250 * time.Millisecond) {
		traffic.round(t)
		empty = slices.DeleteFunc(slices.Clone(queries), func(query string) bool {
			return hasData(t, prometheus, query)
		})
		if len(empty) == 0 {
			t.Logf("%d queries have data", len(queries))
			return
		}
	}
	t.Errorf("no data for:\n%s", strings.Join(empty, "\n"))
}

// dashboardQueries returns what Grafana would ask for each panel and each
// variable, with "All" chosen throughout.
func dashboardQueries(t *testing.T) []string {
	t.Helper()
	var board struct {
		Panels []struct {
			Type, Title string
			Targets     []struct{ Expr string }
		}
		Templating struct {
			List []struct{ Name, Query, AllValue string }
		}
	}
	rig.Must(t, json.Unmarshal([]byte(rig.Read(t, dashboardFile)), &board))
	var queries []string
	values := map[string]string{"__rate_interval": "1m"}
	for _, variable := range board.Templating.List {
		values[variable.Name] = variable.AllValue
		if m := regexp.MustCompile(`^label_values\((\w+), (\w+)\)$`).FindStringSubmatch(variable.Query); m != nil {
			queries = append(queries, fmt.Sprintf(`%s{%s!=""}`, m[1], m[2]))
		}
	}
	for _, panel := range board.Panels {
		if panel.Type != "row" && len(panel.Targets) == 0 {
			t.Errorf("panel %q has no query", panel.Title)
		}
		for _, target := range panel.Targets {
			queries = append(queries, os.Expand(target.Expr, func(name string) string { return values[name] }))
		}
	}
	return queries
}

// startPrometheus runs compose's configuration, with only the target, the
// key's path and the intervals changed.
func startPrometheus(t *testing.T, server rig.Client) rig.Client {
	t.Helper()
	dir, address := t.TempDir(), launch.FreeAddress(t)
	config := strings.NewReplacer(
		"engram:8080", strings.TrimPrefix(server.URL, "http://"),
		"/run/secrets/engram_read_key", "key",
		"10s", "500ms",
	).Replace(rig.Read(t, "deploy/prometheus/prometheus.yml"))
	for name, content := range map[string]string{
		"prometheus.yml": config,
		"alerts.yml":     rig.Read(t, "deploy/prometheus/alerts.yml"),
		"key":            rig.ReadKey,
	} {
		rig.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	launch.Program(t, "http://"+address+"/-/ready", exec.Command("prometheus",
		"--config.file", filepath.Join(dir, "prometheus.yml"),
		"--storage.tsdb.path", filepath.Join(dir, "data"),
		"--web.listen-address", address))
	return rig.Client{URL: "http://" + address}
}

// hasData tells whether a query gives a number. The quantile of an idle histogram is NaN, which is none.
func hasData(t *testing.T, prometheus rig.Client, query string) bool {
	t.Helper()
	var answer struct {
		Data struct {
			Result []struct{ Value [2]json.RawMessage }
		}
	}
	text := prometheus.Do(t, "GET", "/api/v1/query?query="+url.QueryEscape(query), "")
	rig.Must(t, json.Unmarshal([]byte(text), &answer))
	for _, series := range answer.Data.Result {
		value, err := strconv.ParseFloat(strings.Trim(string(series.Value[1]), `"`), 64)
		if err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
			return true
		}
	}
	return false
}

func captures(pattern, text string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}
