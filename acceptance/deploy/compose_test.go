package deploy

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/acceptance/internal/rig"
	"github.com/engram/engram/internal/testenv"
)

var (
	composeSecrets = []string{"ENGRAM_API_KEY=a", "ENGRAM_READ_KEY=b", "GRAFANA_PASSWORD=c"}
	composeConfig  = []string{
		"--env-file", os.DevNull, "--file", rig.Path("deploy/compose.yaml"), "config", "--format", "json",
	}
)

func TestComposePublishesOnlyOnLoopback(t *testing.T) {
	var project struct {
		Services map[string]struct {
			Ports []struct {
				HostIP string `json:"host_ip"`
			}
			Volumes []struct{ Type, Source string }
		}
	}
	rig.Must(t, json.Unmarshal([]byte(rig.Run(t, composeSecrets, "docker-compose", composeConfig...)), &project))
	for name, published := range map[string]int{"engram": 1, "prometheus": 0, "grafana": 1} {
		if service, ok := project.Services[name]; !ok || len(service.Ports) != published {
			t.Errorf("%s is %+v, want a service with %d published ports", name, service, published)
		}
	}
	for name, service := range project.Services {
		for _, port := range service.Ports {
			if port.HostIP != "127.0.0.1" {
				t.Errorf("%s is published on %q", name, port.HostIP)
			}
		}
		for _, volume := range service.Volumes {
			if _, err := os.Stat(volume.Source); volume.Type == "bind" && err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestComposeHasNoDefaultSecret(t *testing.T) {
	for i, secret := range composeSecrets {
		name, _, _ := strings.Cut(secret, "=")
		cmd := exec.Command(testenv.Program(t, "docker-compose"), composeConfig...)
		cmd.Env = slices.Concat(composeSecrets[:i], composeSecrets[i+1:])
		if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), name) {
			t.Errorf("without %s: %v\n%s", name, err, out)
		}
	}
}
