package deploy

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/engram/engram/acceptance/internal/rig"
	"github.com/engram/engram/internal/testenv"
)

const keys = "ENGRAM_API_KEY=a\nENGRAM_READ_KEY=b\n"

// cluster is what an overlay would put in one.
type cluster struct {
	namespace  corev1.Namespace
	deployment appsv1.Deployment
	service    corev1.Service
	secret     corev1.Secret
	claim      corev1.PersistentVolumeClaim
	budget     policyv1.PodDisruptionBudget
}

func TestSingleNodeKeepsItsStoreOnAVolume(t *testing.T) {
	c := buildOverlay(t, "single", keys)
	c.checkWiring(t)
	spec := c.deployment.Spec
	if *spec.Replicas != 1 || spec.Strategy.Type != appsv1.RecreateDeploymentStrategyType {
		t.Errorf("%d replicas under %q could open one file twice", *spec.Replicas, spec.Strategy.Type)
	}
	claims := map[string]string{}
	for _, volume := range spec.Template.Spec.Volumes {
		for _, mount := range spec.Template.Spec.Containers[0].VolumeMounts {
			if mount.Name == volume.Name && volume.PersistentVolumeClaim != nil {
				claims[mount.MountPath] = volume.PersistentVolumeClaim.ClaimName
			}
		}
	}
	if claim, ok := claims["/data"]; !ok || claim != c.claim.Name {
		t.Errorf("claims by mount path are %v, want %q at /data", claims, c.claim.Name)
	}
}

func TestReplicasShareADatabase(t *testing.T) {
	c := buildOverlay(t, "replicas", keys+"ENGRAM_STORE=postgres://db/engram\n")
	c.checkWiring(t)
	if *c.deployment.Spec.Replicas < 2 {
		t.Errorf("%d replicas", *c.deployment.Spec.Replicas)
	}
	c.checkSelects(t, "disruption budget", c.budget.Spec.Selector.MatchLabels)
}

func TestOverlaysHaveNoDefaultSecret(t *testing.T) {
	for _, overlay := range []string{"single", "replicas"} {
		out, err := exec.Command(testenv.Program(t, "kustomize"), "build", copyOverlay(t, overlay)).CombinedOutput()
		if err == nil || !strings.Contains(string(out), "secret.env") {
			t.Errorf("%s without a secret: %v\n%s", overlay, err, out)
		}
	}
}

func (c *cluster) checkWiring(t *testing.T) {
	t.Helper()
	c.checkSelects(t, "deployment", c.deployment.Spec.Selector.MatchLabels)
	c.checkSelects(t, "service", c.service.Spec.Selector)
	pod := c.deployment.Spec.Template.Spec
	container := pod.Containers[0]
	port := container.Ports[0].Name
	if target := c.service.Spec.Ports[0].TargetPort.StrVal; target != port {
		t.Errorf("the service targets port %q, want %q", target, port)
	}
	server := rig.Start(t, rig.APIKey)
	for _, probe := range []*corev1.Probe{container.StartupProbe, container.ReadinessProbe, container.LivenessProbe} {
		if probe.HTTPGet.Port.StrVal != port {
			t.Errorf("the probe of %s uses port %q, want %q", probe.HTTPGet.Path, probe.HTTPGet.Port.StrVal, port)
		}
		rig.Client{URL: server.URL}.Do(t, "GET", probe.HTTPGet.Path, "") // the kubelet has no key
	}
	if container.Resources.Limits.Memory().IsZero() || !*pod.SecurityContext.RunAsNonRoot {
		t.Error("the pod has no memory limit, or may run as root")
	}
	if len(container.Env) != len(c.secret.Data) {
		t.Errorf("%d variables for %d secrets", len(container.Env), len(c.secret.Data))
	}
	for _, variable := range container.Env {
		ref := variable.ValueFrom.SecretKeyRef
		if ref.Name != c.secret.Name || ref.Key != variable.Name || c.secret.Data[ref.Key] == nil {
			t.Errorf("%s comes from %s of %s, which the secret %s does not give",
				variable.Name, ref.Key, ref.Name, c.secret.Name)
		}
	}
}

func (c *cluster) checkSelects(t *testing.T, what string, selector labels.Set) {
	t.Helper()
	pod := labels.Set(c.deployment.Spec.Template.Labels)
	if len(selector) == 0 || !selector.AsSelector().Matches(pod) {
		t.Errorf("the %s selects %q, but pods have %q", what, selector, pod)
	}
}

// copyOverlay returns a copy without the secret that a developer may have made.
func copyOverlay(t *testing.T, overlay string) string {
	t.Helper()
	dir := t.TempDir()
	rig.Must(t, os.CopyFS(dir, os.DirFS(rig.Path("deploy/kubernetes"))))
	rig.Must(t, os.RemoveAll(filepath.Join(dir, overlay, "secret.env")))
	return filepath.Join(dir, overlay)
}

// buildOverlay decodes as strictly as an API server, for kustomize lets misspelt keys through.
func buildOverlay(t *testing.T, overlay, secrets string) *cluster {
	t.Helper()
	dir := copyOverlay(t, overlay)
	rig.Must(t, os.WriteFile(filepath.Join(dir, "secret.env"), []byte(secrets), 0o600))
	var c cluster
	objects := map[string]metav1.Object{
		"v1 Namespace":                  &c.namespace,
		"v1 Service":                    &c.service,
		"v1 Secret":                     &c.secret,
		"v1 PersistentVolumeClaim":      &c.claim,
		"apps/v1 Deployment":            &c.deployment,
		"policy/v1 PodDisruptionBudget": &c.budget,
	}
	for document := range strings.SplitSeq(rig.Run(t, nil, "kustomize", "build", dir), "\n---\n") {
		var meta metav1.TypeMeta
		rig.Must(t, yaml.Unmarshal([]byte(document), &meta))
		object, ok := objects[meta.APIVersion+" "+meta.Kind]
		if !ok {
			t.Fatalf("unexpected %s %s", meta.APIVersion, meta.Kind)
		}
		asJSON, err := yaml.YAMLToJSONStrict([]byte(document))
		rig.Must(t, err)
		if unknown, err := strictjson.UnmarshalStrict(asJSON, object); err != nil || len(unknown) > 0 {
			t.Fatalf("%s: %v %v", meta.Kind, err, unknown)
		}
	}
	return &c
}
