// Package trail goes back from a counted failure to the observations that it was made of.
package trail

import (
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/calls"
)

// These bound the work, should a faulty sender give everything one time or one id.
const (
	maxObservations = 50_000
	maxHops         = 50
)

// Follow assembles a failure's call again, and explains its cause with today's rules.
func Follow(ctx context.Context, store *sink.Store, classifier *classify.Classifier, f query.Failure) (query.Trail, error) {
	traces, err := tracesAt(ctx, store, f.Time)
	if err != nil {
		return query.Trail{}, err
	}
	assembler := calls.Assembler{Judge: calls.JudgeWith(classifier)}
	for _, trace := range traces {
		for _, c := range assembler.Assemble(trace) {
			if isCall(f, &c) {
				return describe(&c, classifier), nil
			}
		}
	}
	return query.Trail{Hops: []query.Hop{}}, nil
}

// tracesAt reads every trace that has an observation with this start. A failure has its outermost hop's.
func tracesAt(ctx context.Context, store *sink.Store, start time.Time) (traces [][]observation.Observation, err error) {
	var (
		o               observation.Observation
		bucket, offset  uint32
		duration, head  uint64
		labels, failure string
	)
	own, dictionary := observation.BucketAt(start), observation.Dictionary{}
	err = store.Each(ctx, fmt.Sprintf(`
		SELECT toUInt32(bucket), trace, span, origin, parent, offset, duration, toString(labels), tenant, caller, trace_id_head, failure FROM observations
		WHERE bucket BETWEEN %[1]d - %[2]d AND %[1]d + %[2]d + %[3]d AND trace %[4]s (SELECT trace FROM observations WHERE bucket = %[1]d AND offset = %[5]d)
		ORDER BY trace, bucket, offset LIMIT %[6]d`,
		own, int(calls.Margin/1e6)+observation.BucketSeconds, int(calls.Longest/1e6), store.In(), start.Sub(own.Time()).Microseconds(), maxObservations),
		[]any{&bucket, &o.Trace, &o.Span, &o.Origin, &o.Parent, &offset, &duration, &labels, &o.Tenant, &o.Caller, &head, &failure},
		func() (err error) {
			o.Start, o.Duration = int64(bucket)*1e6+int64(offset), int64(duration)+observation.NoDuration
			o.Failure = observation.JoinFailure(o.Trace, head, []byte(failure))
			o.Labels, err = dictionary.Labels(labels)
			if len(traces) == 0 || traces[len(traces)-1][0].Trace != o.Trace {
				traces = append(traces, nil)
			}
			traces[len(traces)-1] = append(traces[len(traces)-1], o)
			return err
		})
	return traces, err
}

func isCall(f query.Failure, c *calls.Call) bool {
	if c.Cause == nil || c.Root.Start != f.Time.UnixMicro() || spanID(c.Cause.Witness) != f.SpanID {
		return false
	}
	if f.SpanID != "" && f.TraceID != "" {
		return hex.EncodeToString(c.Cause.TraceID[:]) == f.TraceID && c.Tool == f.Tool
	}
	// Events may state their time to the second, and have no id at all.
	return c.Names == f.Names && c.Caller == f.Caller && c.Cause.Message == f.Message && c.Cause.Details.RequestID == f.RequestID && c.Cause.Status == int(f.Status)
}

func spanID(o *observation.Observation) string {
	if o.Span == 0 {
		return ""
	}
	return fmt.Sprintf("%016x", o.Span)
}

var roles = map[observation.Role]string{observation.Client: "client", observation.Gateway: "gateway", observation.Server: "server", observation.Detail: "detail"}

func describe(c *calls.Call, classifier *classify.Classifier) (t query.Trail) {
	judge := calls.JudgeWith(classifier)
	for i, o := range c.Members {
		resent := i > 0 && o.Span == c.Members[i-1].Span && o.Origin == c.Members[i-1].Origin
		if o != c.Cause.Witness && (resent || len(t.Hops) >= maxHops || o.Labels.Role == observation.Detail && !o.Failed()) {
			continue
		}
		hop := query.Hop{
			Source: o.Labels.Source, Emitter: o.Labels.Emitter, Role: roles[o.Labels.Role], Signal: string(o.Labels.Signal), SpanID: spanID(o),
			Start: time.UnixMicro(o.Start).UTC(), Blind: o.Labels.Traits.Has(observation.Blind), Category: classify.OK, Decided: o == c.Cause.Witness,
		}
		if o.Duration != observation.NoDuration {
			hop.DurationMS = new(float64(o.Duration) / 1000)
		}
		if o.Failed() {
			failure, _ := observation.ParseFailure(o.Failure) // As in settling, what could be read counts.
			hop.Category, hop.Evidence = judge(o, &c.Names).Category, facts(failure.Evidence)
			if hop.Decided && failure.Verdict == nil {
				t.Explanation = new(classifier.Explain(o.Situate(failure.Evidence, &c.Names)))
			}
		}
		t.Hops = append(t.Hops, hop)
	}
	return t
}

func facts(e classify.Evidence) (all []query.Fact) {
	add := func(name, value string) {
		if value != "" {
			all = append(all, query.Fact{Name: name, Value: value})
		}
	}
	add("HTTP method", e.HTTPMethod)
	if e.HTTPStatus != 0 {
		add("HTTP status", strconv.Itoa(e.HTTPStatus))
	}
	if e.RPCCode != nil {
		add("JSON-RPC code", strconv.Itoa(*e.RPCCode))
	}
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		add("Header", name+": "+e.Headers[name])
	}
	add("Error type", e.ErrorType)
	add("Error", e.Error)
	add("Response", e.Response)
	return all
}
