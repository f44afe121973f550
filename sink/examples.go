package sink

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/sink/calls"
	"github.com/mcp-faultline/faultline/sink/columnar"
)

// An Example is one of a problem's failures, with the evidence that its cause was taken from.
type Example struct {
	Problem string
	observation.Names
	Caller string
	// Evidence is nil with --no-text, and where it cannot be found.
	Evidence *classify.Evidence

	message, encoded string
}

// Examples returns up to most of a problem's latest failures, each with another message. There are none if it is not known.
func (s *Store) Examples(ctx context.Context, classifier *classify.Classifier, problem string, most int) ([]Example, error) {
	var rows []struct {
		Time    time.Time `ch:"time"`
		Span    string    `ch:"span_id"`
		Server  string    `ch:"server"`
		Tool    string    `ch:"tool"`
		Method  string    `ch:"method"`
		Tenant  string    `ch:"tenant"`
		Caller  string    `ch:"caller"`
		Message string    `ch:"message"`
	}
	err := s.Conn.Select(ctx, &rows, fmt.Sprintf(`
		SELECT * FROM (
			SELECT time, span_id, server, tool, method, tenant, caller, message
			FROM %s AND problem = %s ORDER BY time DESC LIMIT 1000)
		ORDER BY time DESC LIMIT 1 BY message LIMIT %d`, query.Scope{Method: "all"}.Failures(), query.Quote(problem), most))
	var examples []Example
	for _, r := range rows {
		x := Example{Problem: problem, Names: observation.Names{Server: r.Server, Tool: r.Tool, Method: r.Method, Tenant: r.Tenant}, Caller: r.Caller, message: r.Message}
		if err := s.findEvidence(ctx, classifier, &x, r.Time, r.Span); err != nil {
			return nil, err
		}
		examples = append(examples, x)
	}
	return examples, err
}

// findEvidence looks among the observations that can have been part of a call that started at the given
// time. An earlier release's failure may have another id today, and is then known by its message.
func (s *Store) findEvidence(ctx context.Context, classifier *classify.Classifier, x *Example, start time.Time, span string) error {
	first := observation.BucketAt(start)
	var encoded string
	return s.Each(ctx, fmt.Sprintf(`
		SELECT failure FROM observations
		WHERE bucket BETWEEN %[1]d - %[2]d AND %[1]d + %[3]d AND failure != '' AND span = reinterpretAsUInt64(reverse(unhex(%[4]s)))
		GROUP BY failure ORDER BY min(abs(toInt64(bucket) * 1000000 + offset - %[5]d)) LIMIT 200`,
		first, int(calls.Margin/1e6)+GrainBucket, int((calls.Longest+calls.Margin)/1e6), query.Quote(span), start.UnixMicro()),
		[]any{&encoded}, func() error {
			failure, err := observation.ParseFailure(encoded)
			if x.Evidence != nil || failure.Verdict != nil {
				return err
			}
			e := failure.Evidence
			e.Server, e.Tool, e.Method, e.Time = x.Server, x.Tool, x.Method, start
			if v := classifier.Classify(e); observation.ProblemID(x.Server, v.Fingerprint) == x.Problem || v.Message != "" && v.Message == x.message {
				x.Evidence, x.encoded = &e, encoded
			}
			return err
		})
}

// KeepExamples stores the examples of problems that are about to be corrected, beyond the detail's retention.
func (s *Store) KeepExamples(ctx context.Context, examples ...Example) error {
	examples = slices.DeleteFunc(slices.Clone(examples), func(x Example) bool { return x.Evidence == nil })
	return s.Insert(ctx, "correction_examples", len(examples),
		columnar.Of("problem", examples, func(x *Example) string { return x.Problem }),
		columnar.Of("tool", examples, func(x *Example) string { return x.Tool }),
		columnar.Of("method", examples, func(x *Example) string { return x.Method }),
		columnar.Of("tenant", examples, func(x *Example) string { return x.Tenant }),
		columnar.Of("caller", examples, func(x *Example) string { return x.Caller }),
		columnar.Of("failure", examples, func(x *Example) string { return x.encoded }))
}
