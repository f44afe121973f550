package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/client"
)

func TestCorrectionsAndRulesThroughKillsAndHangUps(t *testing.T) {
	parallel(t)
	store, config := startClickHouse(t), filepath.Join(t.TempDir(), "faultline.yaml")
	must(t, os.WriteFile(config, nil, 0o600))
	wire := newTripwire(t, store.addr)
	s := startServe(t, "--config", config, "--clickhouse-url", strings.Replace(store.url, store.addr, wire.addr, 1))
	api := func() *client.Client { return &client.Client{HTTP: http.DefaultClient, URL: s.ui} }
	var events strings.Builder
	for i := range 300 {
		fmt.Fprintf(&events, `{"server":"crm","time":%d,"error":"the %s is agog"}`, time.Now().Unix()-int64(i)*60, []string{"flange", "flange", "gusset"}[i%3])
	}
	_, err := api().Accept(t.Context(), ingest.Request{Format: ingest.Events, Body: []byte(events.String())})
	must(t, err)
	want := func(categories string) (problem string) {
		t.Helper()
		eventually(t, func() string {
			_, report := get(s.ui + "/api/v1/report")
			problem = gjson.Get(report, "problems.0.id").Str
			got := gjson.Get(report, "[calls,problem_failures,categories]|@ugly").Raw
			return unless(got == "[300,300,"+categories+"]", got)
		})
		return problem
	}
	problem := want(`{"unknown":300}`)

	for _, step := range []struct{ statement, category string }{
		{"INSERT INTO marks", "busy"},       // The correction is stored, and nothing is marked.
		{"INSERT INTO commits", "conflict"}, // Its rows are written, and not committed.
	} {
		wire.text.Store(&step.statement)
		go func() { // The answer may never come.
			_ = api().JSON(t.Context(), client.Request{Method: http.MethodPut, Path: "/api/v1/problems/" + problem + "/correction", Body: []byte(`{"category":"` + step.category + `"}`)}, new(any))
		}()
		eventually(t, func() string { return unless(len(wire.tripped) > 0, "never saw", step.statement) })
		<-wire.tripped
		eventually(t, func() string {
			_, list := get(s.ui + "/api/v1/corrections")
			return unless(gjson.Get(list, "corrections.0.category").Str == step.category, list)
		})
		s.kill()
		s.up()
		want(`{"` + step.category + `":200,"unknown":100}`)
	}

	must(t, os.WriteFile(config, []byte("rules: [{text: agog, category: bsuy}]"), 0o600))
	must(t, s.cmd.Process.Signal(syscall.SIGHUP))
	eventually(t, func() string { return unless(strings.Contains(s.printed(), "were not reloaded"), s.printed()) })
	must(t, os.WriteFile(config, []byte("rules: [{text: agog, category: timeout}]"), 0o600))
	must(t, s.cmd.Process.Signal(syscall.SIGHUP))
	want(`{"conflict":200,"timeout":100}`)
}
