package alerts_test

import (
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/server/pipeline"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestNotKnowingResolvesNothing(t *testing.T) {
	t.Parallel()
	w := simulate(t, 1, 0, []flow{every(5*second, "s", classify.OK, 0, noon), every(5*second, "s", classify.RateLimited, noon, 13*hour)})
	// With no worker, what is sent stays queued.
	s := stacktest.Start(t, func(o *server.Options) { o.Roles = pipeline.Roles{Ingest: true} })
	e := alerts.NewEvaluator(w.reader.Conn, s.Queue, &w.config, "http://ui")
	spike := alerts.Find("RateLimitSpike")
	f := func(now time.Time, want string) {
		t.Helper()
		for _, rule := range []*alerts.Rule{alerts.BacklogGrowing, spike, alerts.SourceSilent, alerts.EvaluationFailing} {
			_ = e.Check(t.Context(), rule, now)
		}
		var got []string
		for _, alert := range e.Firing() {
			got = append(got, alert.Labels["alertname"])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	f(epoch.Add(noon+2*minute), "RateLimitSpike")
	f(epoch.Add(14*hour), "SourceSilent")
	f(epoch.Add(noon+2*minute), "RateLimitSpike")
	f(epoch.Add(noon+3*minute), "RateLimitSpike")
	if got := e.Firing()[0].StartsAt; !got.Equal(epoch.Add(noon + 2*minute)) {
		t.Errorf("its start moved to %v", got)
	}

	s.Send(ingest.Events, `{"http_status": 500}`)
	backlog, err := s.Queue.Backlog(t.Context())
	stacktest.Must(t, err)
	f(backlog.Oldest.Add(90*second), "RateLimitSpike")
	w.reader.Close()
	f(backlog.Oldest.Add(3*minute), "RateLimitSpike BacklogGrowing")
	f(backlog.Oldest.Add(5*minute), "RateLimitSpike BacklogGrowing EvaluationFailing")
}

func TestUnsettledBucketsAreABacklog(t *testing.T) {
	t.Parallel()
	w := simulate(t, 1, 0, []flow{every(hour, "s", classify.OK, 0, hour)})
	s := stacktest.Start(t, func(o *server.Options) { o.Roles = pipeline.Roles{Ingest: true} })
	e := alerts.NewEvaluator(w.reader.Conn, s.Queue, &w.config, "http://ui")
	f := func(now time.Duration, buckets, pending, want int) {
		t.Helper()
		stacktest.Must(t, w.store.Conn.Exec(t.Context(), "INSERT INTO marks (grain, bucket, pending) SELECT 5, 5 * number, ? FROM numbers(?)", pending, buckets))
		stacktest.Must(t, e.Check(t.Context(), alerts.BacklogGrowing, epoch.Add(now)))
		if got := e.Firing(); len(got) != want {
			t.Errorf("at %v: %v", now, got)
		}
	}
	f(0, 1000, 1, 0)
	f(2*minute, 0, 1, 0)
	f(3*minute, 0, 1, 1)
	f(4*minute, 500, -1, 0)
}

func TestTheHistoryOutlivesAProcess(t *testing.T) {
	t.Parallel()
	const gap, end = noon + 10*minute, noon + 40*minute
	var flows []flow
	for _, tenant := range []string{"a", "b", "c"} {
		for server, hit := range map[string]bool{"all": true, "one": tenant == "a"} {
			f := flow{server: server, tenant: tenant, rate: 1}
			trouble := map[bool]shares{true: {classify.RateLimited: 1}}[hit]
			// Nothing comes in while no process runs, nor in the first minute of the next.
			flows = append(flows, f.during(noon, gap).failing(trouble)...)
			flows = append(flows, f.during(gap+21*minute, end).failing(trouble)...)
		}
	}
	w := simulate(t, 1, 0, flows)
	var e *alerts.Evaluator
	f := func(now time.Duration, leading bool, firing int, want string) []alerts.Episode {
		t.Helper()
		stacktest.Must(t, e.Check(t.Context(), alerts.Find("RateLimitSpike"), epoch.Add(now)))
		stacktest.Must(t, e.Record(t.Context(), leading, epoch.Add(now)))
		episodes, err := alerts.History(t.Context(), w.reader.Conn, query.Scope{})
		stacktest.Must(t, err)
		var got []string
		for _, p := range episodes {
			text := p.Server + "/" + p.Tenant + " " + p.Started.Format("15:04") + "-"
			if p.Ended != nil {
				text += p.Ended.Format("15:04")
			}
			got = append(got, text)
		}
		if strings.Join(got, ", ") != want || len(e.Firing()) != firing {
			t.Errorf("at %v, %d fire and the history is %q; want %d and %q", now, len(e.Firing()), got, firing, want)
		}
		for _, alert := range e.Firing() {
			if !alert.StartsAt.Equal(epoch.Add(noon + 2*minute)) {
				t.Errorf("at %v, its start is %v", now, alert.StartsAt)
			}
		}
		return episodes
	}
	e = alerts.NewEvaluator(w.store.Conn, nil, &w.config, "http://ui")
	f(noon+2*minute, false, 2, "")
	f(noon+3*minute, true, 2, "all/ 12:02-, one/a 12:02-")

	e = alerts.NewEvaluator(w.store.Conn, nil, &w.config, "http://ui")
	f(gap+20*minute, true, 2, "all/ 12:02-, one/a 12:02-")
	f(gap+25*minute, true, 2, "all/ 12:02-, one/a 12:02-")
	says(t, e.Firing()[0], "Tenants: ")

	stacktest.Must(t, w.store.Conn.Exec(t.Context(), "DELETE FROM alert_history WHERE tenant = 'a'"))
	ended := f(end+11*minute, true, 0, "all/ 12:02-12:51")
	if text := ended[0].Description; !strings.Contains(text, "calls refused") || strings.Contains(text, "a (") {
		t.Errorf("the history has %q", text)
	}
	if want := "/d/faultline-limits?server=all&since=2025-03-03T11%3A02%3A00Z&until=2025-03-03T12%3A56%3A00Z"; ended[0].Link() != want {
		t.Errorf("it links to %s", ended[0].Link())
	}
}
