package alerts_test

import (
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

// BenchmarkEvaluate reports ClickHouse's CPU time for one evaluation of all rules, after a week of 1,000
// tenants that make 500 calls a second: when all is calm, and when one tenant is out of credit,
// one server is rate limited and another is down.
func BenchmarkEvaluate(b *testing.B) {
	const start = 7*day + 30*minute
	var flows []flow
	for _, f := range gateway(1000, 500, 0, start, nil) {
		f.spread = 8
		trouble, hit := map[string]shares{"server1": {classify.RateLimited: 0.6}, "server2": {classify.Unavailable: 1}}[f.server]
		if f.tenant == "tenant10" {
			trouble = broke
		} else if !hit {
			trouble = ordinary
		}
		flows = append(append(flows, f.failing(ordinary)...), f.during(start, start+20*minute).failing(trouble)...)
	}
	w := simulate(b, 1, 7*day-hour, flows)
	cpu := func() (micros uint64) {
		stacktest.Must(b, w.store.Conn.QueryRow(b.Context(),
			"SELECT sum(value) FROM system.events WHERE event IN ('UserTimeMicroseconds', 'SystemTimeMicroseconds')").Scan(&micros))
		return micros
	}
	stacktest.Must(b, w.store.Conn.Exec(b.Context(), "OPTIMIZE TABLE call_versions FINAL"))
	for i, name := range []string{"calm", "trouble"} {
		b.Run(name, func(b *testing.B) {
			spent, firing := map[string]uint64{}, 0
			for b.Loop() {
				for _, rule := range alerts.Rules {
					if before := cpu(); rule.HasSQL() {
						firing += len(w.at(start+time.Duration(i)*20*minute, rule.Name))
						took := cpu() - before
						spent[rule.Name], spent["all"] = spent[rule.Name]+took, spent["all"]+took
					}
				}
			}
			for rule, micros := range spent {
				b.ReportMetric(float64(micros)/1000/float64(b.N), rule+"-cpu-ms")
			}
			b.ReportMetric(float64(firing)/float64(b.N), "alerts")
		})
	}
}
