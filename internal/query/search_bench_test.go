package query_test

import (
	"flag"
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

var stored = flag.Int("failures", 10_000_000, "how many failures BenchmarkSearch stores")

// generated spreads failures over 30 days. Each has its own request id and trace id, and a message
// that holds an id of its own. One in ten belongs to one problem, and the rest to 999 others.
const generated = `
	INSERT INTO failure_versions (bucket, version, offset, server, method, tool, tenant, caller, weight, category, disposition, message, problem, request_id, trace_id, span)
	WITH intHash64(number) AS random, if(random %% 10 = 0, 0, intDiv(random, 10) %% 999 + 1) AS kind
	SELECT toDateTime(%[2]d + intDiv(number * 518400, %[1]d) * 5), 1, random %% 5000000, concat('server-', toString(kind %% 40)), 'tools/call',
		concat('tool_', toString(kind %% 200)), concat('tenant-', toString(random %% 1009)), concat('user-', toString(random %% 100003)), 1, 'timeout', 'retryable',
		replaceOne(['Rate limit reached for organization {}: retry after 20 seconds, or ask for a higher limit', 'Record {} was not found in this workspace',
			'The upstream request timed out after 30000 ms while waiting for job {}', 'Invalid arguments: property limit must be at most 100, got {}'][kind %% 4 + 1], '{}', toString(random %% 99999989)),
		leftPad(toString(kind), 16, '0'), concat('req_', lower(hex(sipHash64(number)))), sipHash128(number), random
	FROM numbers(%[1]d)`

// BenchmarkSearch asks for the first page of each kind of search, over all that is kept.
func BenchmarkSearch(b *testing.B) {
	store, _ := stacktest.Store(b)
	start := time.Now().AddDate(0, 0, -30).Unix() / 5 * 5
	stacktest.Must(b, store.Conn.Exec(b.Context(), fmt.Sprintf(generated, *stored, start)))
	stacktest.Must(b, store.Conn.Exec(b.Context(), `INSERT INTO commits (grain, bucket, version, committed) SELECT DISTINCT 5, bucket, 1, now() - 60 FROM failure_versions`))
	var requestID, traceID string
	stacktest.Must(b, store.Conn.QueryRow(b.Context(), `SELECT concat('req_', lower(hex(sipHash64(toUInt64(7))))), lower(hex(sipHash128(toUInt64(7))))`).Scan(&requestID, &traceID))

	f := func(name, parameters string, atLeast int) {
		params, err := url.ParseQuery(parameters)
		stacktest.Must(b, err)
		search, err := query.ParseSearch(params, time.Now())
		stacktest.Must(b, err)
		b.Run(name, func(b *testing.B) {
			// Wall time says little on a busy machine.
			engineCPU := func() (micros float64) {
				stacktest.Must(b, store.Conn.QueryRow(b.Context(), `SELECT toFloat64(sum(value)) FROM system.events WHERE event IN ('UserTimeMicroseconds', 'SystemTimeMicroseconds')`).Scan(&micros))
				return micros
			}
			before := engineCPU()
			for b.Loop() {
				found, err := query.Searcher{Conn: store.Conn}.Find(b.Context(), search)
				if err != nil || len(found.Failures) < atLeast {
					b.Fatalf("found %d failures: %v", len(found.Failures), err)
				}
			}
			b.ReportMetric((engineCPU()-before)/1000/float64(b.N), "engine-cpu-ms/op")
		})
	}
	f("the newest", "", query.DefaultLimit)
	f("common words", "q=timed+out", query.DefaultLimit)
	f("a problem", "problem=0000000000000500", query.DefaultLimit)
	f("a user", "q=user-77", 1)
	f("a request id", "q="+requestID, 1)
	f("a trace id", "q="+traceID, 1)
	f("words in no message", "q=certificate+expired", 0)
}
