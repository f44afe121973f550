package ingest_test

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink/calls"
)

// A recording is a shape's requests, with OTLP as protobuf, and the keys of their records.
type recording struct {
	requests []ingest.Request
	keys     map[string]bool
}

func (r *recording) add(t *testing.T, request ingest.Request) {
	note := func(attributes pcommon.Map) {
		for key := range attributes.All() {
			r.keys[key] = true
		}
	}
	if request.Format == ingest.Events {
		for _, m := range regexp.MustCompile(`[{,]"([\w.]+)":`).FindAllSubmatch(request.Body, -1) {
			r.keys[string(m[1])] = true
		}
		r.requests = append(r.requests, ingest.Request{Format: ingest.Events, Body: slices.Clone(request.Body)})
		return
	}
	for line := range strings.Lines(string(request.Body)) {
		converted := ingest.Request{Format: ingest.TracesProtobuf}
		if request.Format == ingest.LogsJSON {
			logs, err := new(plog.JSONUnmarshaler).UnmarshalLogs([]byte(line))
			stacktest.Must(t, err)
			for _, resource := range logs.ResourceLogs().All() {
				for _, scope := range resource.ScopeLogs().All() {
					for _, l := range scope.LogRecords().All() {
						note(l.Attributes())
					}
				}
			}
			converted.Format = ingest.LogsProtobuf
			converted.Body, _ = new(plog.ProtoMarshaler).MarshalLogs(logs)
		} else {
			traces, err := new(ptrace.JSONUnmarshaler).UnmarshalTraces([]byte(line))
			stacktest.Must(t, err)
			for _, resource := range traces.ResourceSpans().All() {
				for _, scope := range resource.ScopeSpans().All() {
					for _, s := range scope.Spans().All() {
						note(s.Attributes())
					}
				}
			}
			converted.Body, _ = new(ptrace.ProtoMarshaler).MarshalTraces(traces)
		}
		r.requests = append(r.requests, converted)
	}
}

// without renames a key to one of the same length that means nothing, which is also what removing it comes to.
func (r *recording) without(t *testing.T, key string, inspector *ingest.Inspector) (all []observation.Observation) {
	inspector.Observed = func(more []observation.Observation) { all = append(all, more...) }
	junk := strings.Repeat("z", len(key))
	for _, request := range r.requests {
		before, after := "\n"+string(rune(len(key))), "" // In protobuf, a key follows its tag and its length.
		if request.Format == ingest.Events {
			before, after = `"`, `":`
		}
		if key != "" {
			request.Body = []byte(strings.ReplaceAll(string(request.Body), before+key+after, before+junk+after))
		}
		_, err := inspector.Accept(t.Context(), request)
		stacktest.Must(t, err)
	}
	return all
}

// Every release of an emitter renames something.
func TestNoLostAttributeLowersTheFailureRateInSilence(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads each recording once for each of its keys")
	}
	t.Parallel()
	anyCause := func(*observation.Observation, *observation.Names) calls.Cause { return calls.Cause{} }
	inspector := ingest.NewInspector(ingest.Config{})
	changed := 0
	for _, s := range shapes(t) {
		if strings.Contains(s.files[0], "shapes") && !strings.HasPrefix(s.name, "real-") {
			continue
		}
		r := recording{keys: map[string]bool{}}
		upload(t, func(_ context.Context, request ingest.Request) (ingest.Result, error) {
			r.add(t, request)
			return ingest.Result{}, nil
		}, s.files...)
		whole := count(r.without(t, "", inspector), s.method(), anyCause)
		for _, key := range slices.Sorted(maps.Keys(r.keys)) {
			got := count(r.without(t, key, inspector), s.method(), anyCause)
			if got.calls == whole.calls && got.failed == whole.failed {
				continue
			}
			changed++
			if lower := got.calls == 0 || got.failed*whole.calls < whole.failed*got.calls; lower && !got.blind && got.unread == 0 {
				t.Errorf("%s without %s: %d of %d calls failed, not %d of %d, and nothing warns", s.name, key, got.failed, got.calls, whole.failed, whole.calls)
			}
		}
	}
	if changed == 0 {
		t.Error("no key made any difference")
	}
}
