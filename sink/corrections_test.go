package sink_test

import (
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink/settle"
)

// A problem of a million failures over a day, among as many successes, from its correction until the views show it.
func BenchmarkCorrection(b *testing.B) {
	store, _ := stacktest.Store(b)
	var traffic bench
	for minute := range 1000 {
		at := noon.Add(time.Duration(minute) * 86 * time.Second)
		stacktest.Must(b, store.Write(b.Context(), append(traffic.calls(1000, at, "crm", "the flange is agog"), traffic.calls(1000, at, "crm", "")...)))
	}
	classifier := classify.BuiltIn()
	settler := settle.New(store, classifier)
	stacktest.Must(b, settler.Settle(b.Context()))
	c := correction.Correction{Problem: stacktest.Rows(b, store, "SELECT any(problem) FROM "+details), Server: "crm"}
	for i := 0; b.Loop(); i++ {
		c.Category = []classify.Category{classify.Busy, classify.Conflict}[i%2]
		stacktest.Must(b, store.Correct(b.Context(), c))
		stacktest.Must(b, settler.Settle(b.Context()))
		if got := stacktest.Rows(b, store, "SELECT category, sum(calls) FROM "+hours+" WHERE category != 'ok' GROUP BY category"); got != string(c.Category)+" 1000000" {
			b.Fatal(got)
		}
	}
}
