package grafana_test

import (
	"cmp"
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/outcomes"
	"github.com/mcp-faultline/faultline/sink/settle"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

const hostile = `O'Brien\'), "é" {a,b} $__toTime 100%+\`

// noon starts the hour that the tests look at.
var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

// knownTraffic stores the calls below, and returns a connection of the read-only user.
func knownTraffic(t *testing.T) driver.Conn {
	t.Helper()
	var batch []observation.Observation
	add := func(l observation.Labels, at time.Duration, ms int64, caller string, v *classify.Verdict) {
		l.Signal, l.Role, l.Weight, l.Method = observation.Span, observation.Gateway, cmp.Or(l.Weight, 1), cmp.Or(l.Method, "tools/call")
		l.Gateway, l.Environment = l.Source, "prod"
		id := uint64(len(batch) + 1)
		o := observation.Observation{Trace: id, Span: id, Start: noon.Add(at).UnixMicro(), Duration: ms * 1000, Labels: &l, Caller: caller}
		if v != nil {
			o.Failure = string((&observation.Failure{TraceID: [16]byte{15: 0xab}, Verdict: v}).Append(nil))
		}
		batch = append(batch, o)
	}
	verdict := func(c classify.Category, basis classify.Basis, status int, message string) *classify.Verdict {
		return &classify.Verdict{
			Category: c, Disposition: c.Disposition(), Owner: c.Owner(), Basis: basis, Status: status,
			Message: message, Fingerprint: fmt.Sprint(c, status, basis), Hint: "hint", Confidence: 0.9,
		}
	}
	weighted := func(l observation.Labels, weight float64) observation.Labels {
		l.Weight = weight
		return l
	}
	const minute, second = time.Minute, time.Second

	// crm has 100 calls that count towards rates, 5 of them rate limited and 4 unpaid, and a benign one.
	crm := observation.Labels{Source: "edge", Emitter: "litellm", Names: observation.Names{Server: "crm", Tool: "search", Tenant: "acme", Client: "ide", Credential: "key-1"}}
	add(weighted(crm, 88), 1*minute, 100, "ann", nil)
	limited := verdict(classify.RateLimited, classify.BasisCode, 429, "slow down")
	limited.RetryAfterSeconds, limited.Details.RequestID = new(20.0), "req_1"
	add(crm, -48*time.Hour, 1000, "ann", limited)
	add(crm, 10*minute, 1000, "ann", limited)
	add(crm, 10*minute+second/2, 1000, "ann", limited) // In parallel, and so not told yet.
	add(crm, 10*minute+5*second, 1000, "ann", limited) // Too early, as is the next, though they overlap.
	add(crm, 10*minute+5*second+second/2, 1000, "ann", limited)
	add(crm, 11*minute, 1000, "ann", limited)
	unpaid := verdict(classify.PaymentRequired, classify.BasisText, 429, "no credit")
	unpaid.Confidence, unpaid.RunnerUp = 0.89, classify.QuotaExhausted
	add(crm, 20*minute, 1000, "bob", unpaid)
	add(crm, 21*minute, 1000, "bob", unpaid) // A repeat.
	add(crm, 21*minute, 1000, "cat", unpaid)
	add(crm, 40*minute, 1000, "bob", unpaid) // Long after.
	add(crm, 30*minute, 1000, "ann", verdict(classify.Handshake, classify.BasisCode, 402, "pay first"))
	add(weighted(crm, 2), 30*minute, 1000, "ann", verdict(classify.Unknown, classify.BasisUnmatched, 0, "E-PLUM"))
	add(crm, 30*minute, 1000, "", verdict(classify.Unknown, classify.BasisNone, 0, ""))
	listing := weighted(crm, 1000)
	listing.Method, listing.Tool = "tools/list", ""
	add(listing, 2*minute, 5, "ann", nil)

	odd := observation.Labels{Source: "edge", Emitter: "litellm", Names: observation.Names{Server: hostile, Tool: hostile, Tenant: hostile, Client: hostile}}
	add(weighted(odd, 47), 1*minute, 100, "dan", nil)
	add(weighted(odd, 3), 50*minute, 1000, "dan", verdict(classify.Timeout, classify.BasisStatus, 504, hostile))

	add(observation.Labels{Source: "dock", Emitter: "agentgateway", Traits: observation.Blind, Weight: 50, Names: observation.Names{Server: "files", Tool: "read"}}, 1*minute, 100, "", nil)
	add(observation.Labels{Source: "bridge", Emitter: "events", Traits: observation.FailuresOnly, Weight: 49, Names: observation.Names{Tool: "pay"}},
		55*minute, 1000, "", verdict(classify.QuotaExhausted, classify.BasisText, 403, "daily limit"))
	add(observation.Labels{Source: "gone", Emitter: "envoy", Names: observation.Names{Server: "old", Tool: "x"}}, -5*time.Hour, 0, "", nil)

	// The next day has enough retries to judge by: 16 that fail, one that is never made, a mended call, a repeat, and a call of nobody's.
	const nextDay = 24 * time.Hour
	down, bad := verdict(classify.Unavailable, classify.BasisStatus, 503, "down"), verdict(classify.InvalidArguments, classify.BasisText, 400, "bad limit")
	bad.Details.Fields = []string{"pages.3.limit", "pages.4.limit"}
	for i := range 33 {
		add(crm, nextDay+time.Duration(i)*2*second, 1000, fmt.Sprint("user", i/2), down)
	}
	add(crm, nextDay, 1000, "ann", bad)
	add(crm, nextDay+3*second, 1000, "ann", nil)
	add(crm, nextDay, 1000, "bob", unpaid)
	add(crm, nextDay+3*second, 1000, "bob", unpaid)
	add(crm, nextDay, 1000, "", unpaid)
	batch[len(batch)-1].Failure = string((&observation.Failure{Verdict: unpaid}).Append(nil))
	add(observation.Labels{Source: "edge", Emitter: "litellm", Traits: observation.Unread, Keys: "op, fn", Profile: "a profile"}, 1*minute, 0, "", nil)
	batch[len(batch)-1].Labels.Role = observation.Detail

	store, readerURL := stacktest.Store(t)
	stacktest.Must(t, store.Write(t.Context(), batch))
	stacktest.Must(t, store.Conn.Exec(t.Context(), `
		INSERT INTO reviews (model, time, event, text) SELECT `+query.Quote(hostile)+`, toDateTime('2026-03-10 12:40:00', 'UTC') + c1, c2, c3
		FROM values((0, 'asked', ''), (1, 'answered', 'because'), (300, 'asked', ''), (301, 'failed', 'it is down'))`))
	classifier := classify.BuiltIn()
	stacktest.Must(t, settle.New(store, classifier).Settle(t.Context()))
	judge := outcomes.Judge{Store: store, Replay: settle.New(store, classifier).Replay, Horizon: func(context.Context) (time.Time, error) { return time.Now(), nil }}
	stacktest.Must(t, judge.CatchUp(t.Context()))
	reader, err := sink.Open(sink.Options{URL: readerURL})
	stacktest.Must(t, err)
	t.Cleanup(func() { reader.Close() })
	return reader.Conn
}
