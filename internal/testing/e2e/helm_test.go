//go:build linux

package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-faultline/faultline/internal/query"
)

const chart = "../../../deploy/helm/faultline"

// A manifest is as much of a Deployment or a ConfigMap as running it takes.
type manifest struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     struct {
		Template struct {
			Spec struct{ Containers []container }
		}
	}
}

type container struct {
	Args []string
	Env  []struct {
		Name, Value string
		From        struct {
			Secret struct {
				Key      string
				Optional bool
			} `yaml:"secretKeyRef"`
		} `yaml:"valueFrom"`
	}
	Ports []struct {
		Name   string
		Number string `yaml:"containerPort"`
	}
	Mounts []struct {
		Path string `yaml:"mountPath"`
	} `yaml:"volumeMounts"`
	Startup   probe `yaml:"startupProbe"`
	Liveness  probe `yaml:"livenessProbe"`
	Readiness probe `yaml:"readinessProbe"`
}

type probe struct {
	Get struct{ Path, Port string } `yaml:"httpGet"`
}

// render returns the chart's containers by role, and its configuration files.
func render(t *testing.T, flags ...string) (containers map[string]container, files map[string]string) {
	text, err := installed(t, "helm")(nil, append([]string{"template", "faultline", chart}, flags...)...)
	must(t, err)
	containers = map[string]container{}
	for documents := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var m manifest
		err := documents.Decode(&m)
		if errors.Is(err, io.EOF) {
			return containers, files
		}
		must(t, err)
		switch m.Kind {
		case "Deployment":
			containers[strings.TrimPrefix(m.Metadata.Name, "faultline-")] = m.Spec.Template.Spec.Containers[0]
		case "ConfigMap":
			files = m.Data
		}
	}
}

// start runs a container's command with its variables alone, and returns its ports' URLs by name.
// Its ports move to free ones, and its first mount to a directory that holds the files.
func (c container) start(t *testing.T, secret, files map[string]string) (urls map[string]string) {
	dir := t.TempDir()
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	moves := []string{c.Mounts[0].Path, dir}
	urls = map[string]string{}
	for _, port := range c.Ports {
		addr := freeAddr()
		moves, urls[port.Name] = append(moves, "=:"+port.Number, "="+addr), "http://"+addr
	}
	args := []string{"env", "-i"}
	for _, variable := range c.Env {
		if ref := variable.From.Secret; ref.Key == "" {
			args = append(args, variable.Name+"="+variable.Value)
		} else if value, ok := secret[ref.Key]; ok {
			args = append(args, variable.Name+"="+value)
		} else if !ref.Optional {
			t.Fatalf("the secret lacks %s", ref.Key)
		}
	}
	args = append(args, binary)
	for _, arg := range c.Args {
		args = append(args, strings.NewReplacer(moves...).Replace(arg))
	}
	newProcess(t, args...).start()
	for _, p := range []probe{c.Startup, c.Liveness, c.Readiness} {
		eventually(t, func() string {
			status, body := get(urls[p.Get.Port] + p.Get.Path)
			return unless(status == http.StatusOK, p.Get, status, body)
		})
	}
	return urls
}

func TestChartGivesEachRoleOnlyItsSecrets(t *testing.T) {
	t.Parallel()
	helm := installed(t, "helm")
	_, err := helm(nil, "lint", "--strict", chart, "--set", "tlsSecret=a,filesSecret=b")
	must(t, err)
	if _, err := helm(nil, "template", chart, "--set", "roles.ingest.replica=3"); err == nil || !strings.Contains(err.Error(), "replica") {
		t.Errorf("a misspelt value gave %v", err)
	}
	containers, _ := render(t, "--set", "reviewer.url=http://model/v1,reviewer.model=small", "--set-json", "env.FAULTLINE_QUEUE_MIB=2000000")
	for role, want := range map[string]string{
		"ingest": "INGEST_TOKENS NATS_URL PSEUDONYM_KEY QUEUE_MIB=2000000 READ_TOKEN",
		"worker": "CLICKHOUSE_URL NATS_URL PSEUDONYM_KEY QUEUE_MIB=2000000 READ_TOKEN REVIEWER_API_KEY REVIEWER_MODEL=small REVIEWER_URL=http://model/v1",
		"ui":     "CLICKHOUSE_URL NATS_URL PSEUDONYM_KEY QUEUE_MIB=2000000 READ_TOKEN WRITE_TOKEN",
	} {
		var names []string
		for _, variable := range containers[role].Env {
			names = append(names, strings.TrimSuffix(strings.TrimPrefix(variable.Name, "FAULTLINE_")+"="+variable.Value, "="))
		}
		slices.Sort(names)
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s has %s, want %s", role, got, want)
		}
	}
}

func TestFaultlineRunsAsTheChartRunsIt(t *testing.T) {
	if testing.Short() {
		t.Skip("this starts five processes")
	}
	t.Parallel()
	containers, files := render(t, "--set-json", `config.rules=[{"name":"ours","text":"kettle is cold","category":"busy","examples":["kettle is cold"]}]`)
	_, nats := startNATS(t, 1)
	secret := map[string]string{
		"FAULTLINE_NATS_URL": nats, "FAULTLINE_CLICKHOUSE_URL": startClickHouse(t).url,
		"FAULTLINE_INGEST_TOKENS": "edge=sending", "FAULTLINE_READ_TOKEN": "reading",
	}
	containers["worker"].start(t, secret, files)
	ingest, ui := containers["ingest"].start(t, secret, files)["otlp-http"], containers["ui"].start(t, secret, files)["http"]

	events := filepath.Join(t.TempDir(), "events.json")
	must(t, os.WriteFile(events, []byte(`{"tool":"brew","error":"the kettle is cold"}`), 0o600))
	if output, err := run(t, nil, "send", "--url", ingest, events); err == nil {
		t.Errorf("sending needed no token: %s", output)
	}
	if status, _ := get(ui + "/api/v1/summary"); status != http.StatusUnauthorized {
		t.Errorf("reading with no token gave %d", status)
	}
	if output, err := run(t, []string{"FAULTLINE_TOKEN=sending"}, "send", "--url", ingest, events); err != nil {
		t.Fatal(output)
	}
	eventually(t, func() string {
		_, body := get(strings.Replace(ui, "//", "//reader:reading@", 1) + "/api/v1/summary")
		var got query.Summary
		_ = json.Unmarshal([]byte(body), &got)
		return unless(got.Calls == 1 && got.Categories["busy"] == 1, body)
	})
}
