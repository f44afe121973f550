package tap

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

// A sampler keeps the traces whose 56 random bits reach its threshold, and states
// that threshold, from which Faultline weighs the span.
//
// It never follows the caller's decision. The tap would then lose calls at a rate
// that it does not know, or keep all of them under the caller's weight.
type sampler struct{ threshold uint64 }

const keepNone = 1 << 56

func samplerFromEnvironment() (sampler, error) {
	kind := strings.ToLower(strings.TrimSpace(os.Getenv("OTEL_TRACES_SAMPLER")))
	if kind == "always_off" || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") || os.Getenv("OTEL_TRACES_EXPORTER") == "none" {
		return sampler{keepNone}, nil
	}
	if !strings.HasSuffix(kind, "traceidratio") {
		return sampler{}, nil
	}
	argument := cmp.Or(strings.TrimSpace(os.Getenv("OTEL_TRACES_SAMPLER_ARG")), "1")
	share, err := strconv.ParseFloat(argument, 64)
	if inRange := share >= 0 && share <= 1; err != nil || !inRange {
		return sampler{}, fmt.Errorf("OTEL_TRACES_SAMPLER_ARG is %q, not a number from 0 to 1", argument)
	}
	return sampler{keepNone - uint64(math.Round(share*keepNone))}, nil
}

func (s sampler) ShouldSample(p sdk.SamplingParameters) sdk.SamplingResult {
	random := binary.BigEndian.Uint64(p.TraceID[8:]) % keepNone
	entry := "th:" + cmp.Or(strings.TrimRight(fmt.Sprintf("%014x", s.threshold), "0"), "0")
	// A trace may state its randomness apart from its id. Every hop must use the same.
	for field := range strings.SplitSeq(trace.SpanContextFromContext(p.ParentContext).TraceState().Get("ot"), ";") {
		if digits, ok := strings.CutPrefix(field, "rv:"); ok && len(digits) == 14 {
			if stated, err := strconv.ParseUint(digits, 16, 64); err == nil {
				random, entry = stated, entry+";"+field
				break
			}
		}
	}
	if random < s.threshold {
		return sdk.SamplingResult{Decision: sdk.Drop}
	}
	state, _ := trace.TraceState{}.Insert("ot", entry) // It is only hex digits.
	return sdk.SamplingResult{Decision: sdk.RecordAndSample, Tracestate: state}
}

func (s sampler) Description() string { return fmt.Sprintf("Threshold{%014x}", s.threshold) }
