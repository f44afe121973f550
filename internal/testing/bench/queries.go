package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/server/config"
)

const week = 7 * day

// peerRates asks the peer's table what the overview's failure rates ask.
const peerRates = `
	WITH SpanAttributes['category'] AS category
	SELECT toStartOfInterval(Timestamp, INTERVAL %d SECOND) AS period,
		countIf(category IN ('rate_limited', 'timeout', 'unavailable', 'internal_error')) / count(),
		countIf(category IN ('not_found', 'invalid_arguments', 'unauthenticated', 'payment_required')) / count(),
		countIf(category = 'unknown') / count()
	FROM peer.otel_traces
	WHERE Timestamp >= now() - INTERVAL 7 DAY AND SpanAttributes['mcp.method.name'] = 'tools/call'
	GROUP BY period ORDER BY period`

// queries stores a week of calls through each pipeline, and times questions about it.
func queries(r *rig) error {
	var ours, theirs float64
	err := withWeek(r, r.startFaultline, func(conn driver.Conn) error {
		fmt.Println("| range | slowest panel | its ms | median panel, ms | failure rates, ms |\n|---|---|---|---|---|")
		for _, length := range []time.Duration{time.Hour, 24 * time.Hour, week} {
			type timing struct {
				panel  string
				millis float64
			}
			var timings []timing
			for _, q := range dashboards.Queries(new(config.Config).Dashboards(), query.Scope{Since: time.Now().Add(-length), Until: time.Now()}) {
				millis, err := timeQuery(r.ctx, conn, q.SQL)
				if err != nil {
					return fmt.Errorf("%s: %w", q.Panel, err)
				}
				if timings = append(timings, timing{q.Dashboard + "/" + q.Panel, millis}); q.Dashboard == dashboards.Overview && q.Panel == "rates" {
					ours = millis
				}
			}
			slowest := slices.MaxFunc(timings, func(a, b timing) int { return cmp.Compare(a.millis, b.millis) })
			fmt.Printf("| %s | %s | %.0f | %.0f | %.1f |\n", length, slowest.panel, slowest.millis, median(timings, func(t timing) float64 { return t.millis }), ours)
		}
		return nil
	})
	if err != nil || *collector == "" {
		return err
	}
	return withWeek(r, r.startPeer, func(conn driver.Conn) (err error) {
		if theirs, err = timeQuery(r.ctx, conn, fmt.Sprintf(peerRates, int(dashboards.Step(week).Seconds()))); err == nil {
			fmt.Printf("The peer's failure rates for the week take %.0f ms: %.0f times as long.\n", theirs, theirs/ours)
		}
		return err
	})
}

func withWeek(r *rig, start func() (*pipeline, error), use func(driver.Conn) error) error {
	p, err := start()
	if err != nil {
		return err
	}
	defer p.remove()
	l := usual()
	l.Calls, l.Window = 10*l.Calls, week-time.Hour
	b, err := l.run(p)
	if err != nil {
		return err
	}
	fmt.Printf("\n%s stored %d calls at %.0f a second, %.1f CPU seconds a million, %.0f bytes each and a peak of %.0f MB.\n\n",
		p.database, l.Calls, b.spansPerSecond, b.cpu(), b.bytesPerSpan, b.peakMB)
	time.Sleep(time.Minute) // For merges.
	conn, err := r.connect(p.database)
	if err != nil {
		return err
	}
	defer conn.Close()
	return use(conn)
}

func timeQuery(ctx context.Context, conn driver.Conn, query string) (float64, error) {
	return medianMillis(5, func() error { return conn.Exec(ctx, query) })
}

func medianMillis(runs int, run func() error) (float64, error) {
	var times []time.Duration
	for range runs {
		start := time.Now()
		if err := run(); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start))
	}
	return median(times, time.Duration.Seconds) * 1000, nil
}
