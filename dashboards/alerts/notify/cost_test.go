package notify_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

// BenchmarkEvaluate reports ClickHouse's CPU time for each rule: with no data, and after a week of
// 100,000 calls a second in 4,000 series, before and during a spike and an outage.
func BenchmarkEvaluate(b *testing.B) {
	const start = 7*day + 30*minute
	var flows []flow
	for i := range 2000 {
		f := flow{server: fmt.Sprint("server", i%40), tenant: fmt.Sprint("tenant", i/40), rate: 50}
		usual := shares{classify.RateLimited: 0.03}
		flows = append(flows, f.during(0, 7*day).failing(usual)...)
		flows = append(flows, f.during(7*day, start).failing(usual)...)
		if trouble, ok := map[int]shares{0: {classify.RateLimited: 0.3}, 1: {classify.Unavailable: 1}}[i%40]; ok {
			usual = trouble
		}
		flows = append(flows, f.during(start, start+15*minute).failing(usual)...)
	}
	w := simulate(b, 1, 7*day-hour, flows)
	cpu := func() (micros uint64) {
		stacktest.Must(b, w.store.Conn.QueryRow(b.Context(),
			"SELECT sum(value) FROM system.events WHERE event IN ('UserTimeMicroseconds', 'SystemTimeMicroseconds')").Scan(&micros))
		return micros
	}
	stacktest.Must(b, w.store.Conn.Exec(b.Context(), "OPTIMIZE TABLE call_versions FINAL"))
	for _, rule := range alerts.Rules[:7] {
		for i, name := range []string{"idle", "calm", "trouble"} {
			b.Run(rule.Name+"/"+name, func(b *testing.B) {
				before := cpu()
				for b.Loop() {
					w.at([]time.Duration{-day, start, start + 15*minute}[i], rule.Name)
				}
				b.ReportMetric(float64(cpu()-before)/1000/float64(b.N), "cpu-ms/op")
			})
		}
	}
}
