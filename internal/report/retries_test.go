package report_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

func TestOutcomesWastedCallsAndArguments(t *testing.T) {
	t.Parallel()
	stack := stacktest.Start(t)
	stack.SendSpans(workload.Simulate(1, time.Now().Add(-5*time.Hour), 20).Spans...)
	stack.Settle()

	r := stack.Report(url.Values{"by": {"argument"}, "client": {"mend the arguments", "give up"}})
	equal(t, "outcomes", r.Outcomes, query.Outcomes{Recovered: 60, NotRetried: 20})
	says(t, r, "Outcomes: 60 recovered, 20 not retried. 20.0% of calls failed for good.", "and 4 attempts, at the median.", "Nobody retried 20 retryable failures.",
		"20 repeated a fatal failure unchanged", "60 recovered. An unchanged retry worked in 0 of 20 cases", "library / search limit 60 20 60 33.3%")
	if csv := written(t, r, "csv"); !strings.Contains(csv, "\nlibrary,search,limit,60,20,0,0,60,20,0.333333,") {
		t.Errorf("as CSV: %s", csv)
	}

	r = stack.Report(url.Values{"client": {"loop", "back off"}})
	equal(t, "contradicted", len(r.Contradicted), 0)
	equal(t, "wasted", r.Wastes[0].Client+" "+r.Wastes[0].Cause, "loop payment_required")
	equal(t, "repeats", r.Wastes[0].Repeated, r.Categories["payment_required"]-20)
}
