package demo_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/demo"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

func TestDemoShowsEveryKindOfSourceAndBothSpikes(t *testing.T) {
	s := stacktest.Start(t, func(o *server.Options) { o.IngestTokens = map[string]string{"demo": "right"} })
	client := &client.Client{HTTP: http.DefaultClient, URL: s.IngestURL, Token: "wrong"}
	if err := demo.Run(t.Context(), client.Accept, time.Minute); err == nil || !strings.Contains(err.Error(), "401") {
		t.Errorf("with a wrong token: %v", err)
	}

	client.Token = "right"
	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute)
	defer stop()
	done := make(chan error)
	go func() { done <- demo.Run(ctx, client.Accept, 2*time.Hour) }()
	var firing string
	for ctx.Err() == nil && (!strings.Contains(firing, "RateLimitSpike") || !strings.Contains(firing, "Tenant kestrel is out of credit")) {
		time.Sleep(time.Second)
		answer, err := http.Get(s.UIURL + "/api/v1/alerts")
		stacktest.Must(t, err)
		body, _ := io.ReadAll(answer.Body)
		answer.Body.Close()
		firing = string(body)
	}
	stop()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Fatalf("%v, with these alerts: %s", err, firing)
	}
	s.Settle()

	const period = "since = now() - 86400, until = now() + 60"
	for what, query := range map[string]string{
		"a sampled source":       "sources(" + period + ", step = 0) WHERE weight > seen",
		"a failures-only source": "sources(" + period + ", step = 0) WHERE failures_only",
		"a blind source":         "sources(" + period + ", step = 0) WHERE blind > 0",
		"unmatched messages":     "failures(" + period + ") WHERE basis = 'unmatched'",
		"missing evidence":       "failures(" + period + ") WHERE basis = 'none'",
		"stated waits":           "failures(" + period + ") WHERE retry_after_seconds > 0 AND credential != '' AND caller != ''",
		"a new version":          "calls(" + period + ", step = 0) WHERE version = '2.4.0' AND category = 'invalid_arguments'",
		"mended arguments":       "outcomes(" + period + ") WHERE outcome = 'recovered' AND retry_arguments = 'changed' AND fields != ''",
		"repeated calls":         "outcomes(" + period + ") WHERE outcome = 'gave_up' AND wasted = 'repeated'",
		"early retries":          "outcomes(" + period + ") WHERE wasted = 'early'",
		"missed retries":         "outcomes(" + period + ") WHERE outcome = 'not_retried' AND disposition = 'retryable'",
		"history":                "calls(" + period + ", step = 5) WHERE time < now() - 7000",
	} {
		var rows uint64
		if err := s.Store.Conn.QueryRow(t.Context(), "SELECT count() FROM "+query).Scan(&rows); err != nil || rows == 0 {
			t.Errorf("the demo lacks %s: %v", what, err)
		}
	}
}
