package grafanaplugin_test

import (
	"bufio"
	"database/sql"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/grafana/grafana-plugin-sdk-go/backend"
	"github.com/grafana/grafana-plugin-sdk-go/backend/log"
	"github.com/grafana/grafana-plugin-sdk-go/data"
	"github.com/grafana/sqlds/v5"
	"go.yaml.in/yaml/v3"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, program string, args ...string) {
	t.Helper()
	if output, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s %s: %v\n%s", program, args[0], err, output)
	}
}

// start runs a program until the test ends, and returns the first n matches of a pattern in its output.
func start(t *testing.T, n int, pattern, program string, args ...string) (found []string) {
	t.Helper()
	command := exec.Command(program, args...)
	output, err := command.StdoutPipe()
	must(t, err)
	command.Stderr = command.Stdout
	must(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Signal(os.Interrupt)
		_ = command.Wait()
	})
	for lines, wanted := bufio.NewScanner(output), regexp.MustCompile(pattern); len(found) < n; {
		if !lines.Scan() {
			t.Fatalf("%s ended", args[0])
		}
		if match := wanted.FindStringSubmatch(lines.Text()); match != nil {
			found = append(found, match[1])
		}
	}
	return found
}

// incident leaves a provisioning tree in dir, and returns the read-only URL of a database in which a tenant is out of credit.
func incident(t *testing.T, dir string) (readerURL string) {
	faultline := filepath.Join(dir, "faultline")
	run(t, "go", "build", "-C", "../../..", "-o", faultline, "./cmd/faultline")
	run(t, faultline, "dashboards", "--out", dir)

	const free = "127.0.0.1:0"
	listener, err := net.Listen("tcp", free)
	must(t, err)
	must(t, listener.Close())
	urls := start(t, 2, `^(clickhouse://\S+)`, faultline, "clickhouse", "--data-dir", filepath.Join(dir, "clickhouse"), "--addr", listener.Addr().String())
	ingest := start(t, 1, `OTLP/HTTP +(http\S+)`, faultline, "serve", "--data-dir", filepath.Join(dir, "serve"), "--clickhouse-url", urls[0],
		"--otlp-grpc-addr", free, "--otlp-http-addr", free, "--ui-addr", free)

	var events strings.Builder
	for i := range 120 {
		status := []int{402, 429, 500, 200, 200, 200}[i%6]
		fmt.Fprintf(&events, `{"time": %d, "duration_ms": 80, "gateway": "edge", "server": "crm%d", "tool": "search", "tenant": "t%d", "user": "ann", "http_status": %d}`+"\n",
			time.Now().Unix()-int64(i), i%2, status, status)
	}
	must(t, os.WriteFile(filepath.Join(dir, "events.jsonl"), []byte(events.String()), 0o600))
	run(t, faultline, "send", "--url", ingest[0], filepath.Join(dir, "events.jsonl"))

	readerURL = urls[1] + "/faultline"
	db, err := sql.Open("clickhouse", readerURL)
	must(t, err)
	defer db.Close()
	for deadline, n := time.Now().Add(3*time.Minute), 0; n == 0; time.Sleep(time.Second) {
		must(t, db.QueryRow("SELECT count() FROM alerts(since = now(), until = now() + 1) WHERE name = 'PaymentRequiredSpike'").Scan(&n))
		if time.Now().After(deadline) {
			t.Fatal("no alert fired")
		}
	}
	return readerURL
}

type model = map[string]any

// With every variable at All, this is what the browser does to a query.
var (
	conditional = regexp.MustCompile(`\$__conditionalAll\(.*?, \$\w+\)`)
	variable    = regexp.MustCompile(`\$\{\w+:percentencode\}`)
)

func TestEveryQueryGivesFramesThatGrafanaCanUse(t *testing.T) {
	backend.Logger = log.NewNullLogger()
	dir := t.TempDir()
	source := sqlds.NewDatasource(plugin{incident(t, dir)})
	settings := backend.DataSourceInstanceSettings{UID: "faultline-clickhouse", Name: "Faultline", Type: "clickhouse"}
	_, err := source.NewDatasource(t.Context(), settings)
	must(t, err)
	defer source.Dispose()

	// ask returns nil for a result without rows.
	ask := func(name string, m model) *data.Frame {
		t.Helper()
		m["rawSql"] = variable.ReplaceAllString(conditional.ReplaceAllString(m["rawSql"].(string), "1=1"), "default")
		encoded, err := json.Marshal(m)
		must(t, err)
		answer, err := source.QueryData(t.Context(), &backend.QueryDataRequest{
			PluginContext: backend.PluginContext{DataSourceInstanceSettings: &settings},
			Queries:       []backend.DataQuery{{RefID: "A", JSON: encoded, TimeRange: backend.TimeRange{From: time.Now().Add(-time.Hour), To: time.Now()}}},
		})
		must(t, err)
		result := answer.Responses["A"]
		if result.Error != nil {
			t.Errorf("%s: %.400v", name, result.Error)
		}
		if result.Error != nil || len(result.Frames) == 0 || result.Frames[0].Rows() == 0 {
			return nil
		}
		return result.Frames[0]
	}

	files, _ := filepath.Glob(filepath.Join(dir, "dashboards/faultline/*.json"))
	var panels, filled int
	for _, file := range files {
		var dashboard struct {
			Panels []struct {
				Title   string
				Targets []model
			}
			Templating struct {
				List []struct{ Name, Type, Query string }
			}
			Annotations struct{ List []struct{ Target model } }
		}
		text, err := os.ReadFile(file)
		must(t, err)
		must(t, json.Unmarshal(text, &dashboard))
		for _, p := range dashboard.Panels {
			frame := ask(p.Title, p.Targets[0])
			if panels++; frame == nil {
				continue
			}
			if filled++; p.Targets[0]["format"] == 0.0 && frame.TimeSeriesSchema().Type != data.TimeSeriesTypeWide {
				t.Errorf("%s is no time series", p.Title)
			}
		}
		// The first, Failure causes, has every variable.
		if file != files[0] {
			continue
		}
		for _, v := range dashboard.Templating.List {
			if v.Type != "query" {
				continue
			}
			if frame := ask(v.Name, model{"rawSql": v.Query}); frame == nil || len(frame.TypeIndices(data.FieldTypeString)) != 2 {
				t.Errorf("the variable %s has no values and labels", v.Name)
			}
		}
		if frame := ask("marks", dashboard.Annotations.List[0].Target); frame == nil || len(frame.TypeIndices(data.FieldTypeTime, data.FieldTypeNullableTime)) != 2 {
			t.Error("the alerts are not marked from their start to their end")
		}
	}
	if t.Logf("%d of %d panels have rows", filled, panels); filled <= panels/2 {
		t.Error("too few")
	}

	var rules struct {
		Groups []struct {
			Rules []struct {
				Title string
				Data  []struct{ Model model }
			}
		}
	}
	text, err := os.ReadFile(filepath.Join(dir, "alerting/faultline.yaml"))
	must(t, err)
	must(t, yaml.Unmarshal(text, &rules))
	fired := map[string]bool{}
	for _, group := range rules.Groups {
		for _, rule := range group.Rules {
			for _, query := range rule.Data[:2] {
				frame := ask(rule.Title, query.Model)
				if fired[rule.Title] = frame != nil; frame != nil && len(frame.TypeIndices(data.FieldTypeString)) != len(frame.Fields)-1 {
					t.Errorf("%s has more than labels and one number", rule.Title)
				}
			}
		}
	}
	if !fired["PaymentRequiredSpike"] || fired["SourceSilent"] {
		t.Errorf("the rules that fire are %v", fired)
	}
}
