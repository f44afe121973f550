package tap

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/sampling"
	"go.opentelemetry.io/collector/pdata/pcommon"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

// A sampler keeps the traces whose 56 random bits reach its threshold, and states
// that threshold, from which Faultline weighs the span.
//
// It never follows the caller's decision. The tap would then lose calls at a rate
// that it does not know, or keep all of them under the caller's weight.
type sampler struct{ threshold sampling.Threshold }

func samplerFromEnvironment() (sampler, error) {
	kind := strings.ToLower(strings.TrimSpace(os.Getenv("OTEL_TRACES_SAMPLER")))
	if kind == "always_off" || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") || os.Getenv("OTEL_TRACES_EXPORTER") == "none" {
		return sampler{sampling.NeverSampleThreshold}, nil
	}
	if !strings.HasSuffix(kind, "traceidratio") {
		return sampler{sampling.AlwaysSampleThreshold}, nil
	}
	argument := cmp.Or(strings.TrimSpace(os.Getenv("OTEL_TRACES_SAMPLER_ARG")), "1")
	share, err := strconv.ParseFloat(argument, 64)
	if inRange := share >= 0 && share <= 1; err != nil || !inRange {
		return sampler{}, fmt.Errorf("OTEL_TRACES_SAMPLER_ARG is %q, not a number from 0 to 1", argument)
	}
	if share < sampling.MinSamplingProbability {
		return sampler{sampling.NeverSampleThreshold}, nil
	}
	threshold, err := sampling.ProbabilityToThreshold(share)
	return sampler{threshold}, err
}

func (s sampler) ShouldSample(p sdk.SamplingParameters) sdk.SamplingResult {
	random, entry := sampling.TraceIDToRandomness(pcommon.TraceID(p.TraceID)), "th:"+s.threshold.TValue()
	// A trace may state its randomness apart from its id. Every hop must use the same.
	inherited, _ := sampling.NewOpenTelemetryTraceState(trace.SpanContextFromContext(p.ParentContext).TraceState().Get("ot"))
	if stated, ok := inherited.RValueRandomness(); ok {
		random, entry = stated, entry+";rv:"+inherited.RValue()
	}
	if !s.threshold.ShouldSample(random) {
		return sdk.SamplingResult{Decision: sdk.Drop}
	}
	state, _ := trace.TraceState{}.Insert("ot", entry) // It is only hex digits.
	return sdk.SamplingResult{Decision: sdk.RecordAndSample, Tracestate: state}
}

func (s sampler) Description() string { return "Threshold{" + s.threshold.TValue() + "}" }
