package ingest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/server/config"
)

// MaxNameBytes bounds every name, since outsiders choose them.
const MaxNameBytes = 128

// maxCachedLabels bounds a batch's cache.
const maxCachedLabels = 4096

// labelsFor returns the redacted, bounded labels of a report. Each combination is worked out once.
func (b *batch) labelsFor(r *emitter.Report, signal observation.Signal, service, traceState string) *observation.Labels {
	threshold := samplingThreshold(traceState)
	key := append(b.key[:0], byte(r.Role), byte(r.ServerFrom), byte(r.Traits), byte(r.Traits>>8), signal[0])
	for _, part := range [...]string{
		b.sender, service, threshold, r.Emitter, r.Environment, r.Gateway, r.Server, r.Method, r.Tool, r.Tenant, r.Client, r.Credential,
	} {
		key = append(binary.AppendUvarint(key, uint64(len(part))), part...)
	}
	b.key = key
	if labels, ok := b.labels[string(key)]; ok {
		return labels
	}

	name := func(s string) string { return strings.Clone(b.cleanName(s)) }
	service = name(cmp.Or(service, r.Emitter))
	l := &observation.Labels{
		Source: service, Emitter: r.Emitter, Signal: signal, Role: r.Role, Traits: r.Traits, ServerFrom: r.ServerFrom, Weight: 1,
		Names: observation.Names{
			Environment: name(r.Environment), Gateway: name(r.Gateway), Server: name(r.Server), Method: name(r.Method),
			Tool: name(r.Tool), Tenant: name(r.Tenant), Client: name(r.Client), Credential: name(b.Redactor.Credential(r.Credential)),
		},
	}
	// The token's name comes first, so that no sender can pass for another.
	if b.sender != "" && b.sender != service {
		l.Source = b.sender + "/" + service
	}
	sources := b.Config.Sources
	configure(l, cmp.Or(sources[l.Source], sources[b.sender], sources[service]), threshold)
	if len(b.labels) >= maxCachedLabels {
		clear(b.labels)
	}
	if len(key) <= 16*MaxNameBytes {
		b.labels[string(key)] = l
	}
	return l
}

func configure(l *observation.Labels, source config.Source, threshold string) {
	isSpan := l.Signal == observation.Span
	if weight, stated := weightOf(threshold); stated {
		l.Weight = weight
	} else if isSpan && source.SampleRate > 0 {
		l.Weight = 1 / source.SampleRate
	}
	if source.FailuresOnly != nil {
		if *source.FailuresOnly {
			l.Traits |= observation.FailuresOnly
		} else {
			l.Traits |= observation.Complete
		}
	}
	if source.CountBy != "" && (source.CountBy == "spans") != isSpan {
		l.Traits |= observation.Uncounted
	}
}

// samplingThreshold finds th in a trace state such as "vendor=x,ot=rv:1a;th:8".
func samplingThreshold(traceState string) string {
	if traceState == "" {
		return ""
	}
	for entry := range strings.SplitSeq(traceState, ",") {
		if value, ok := strings.CutPrefix(strings.TrimSpace(entry), "ot="); ok {
			for field := range strings.SplitSeq(value, ";") {
				if threshold, ok := strings.CutPrefix(field, "th:"); ok {
					return threshold
				}
			}
		}
	}
	return ""
}

// weightOf reads a rejection threshold: the leading hex digits of a 56-bit share that was not kept.
func weightOf(threshold string) (weight float64, ok bool) {
	const digits = 14
	rejected, err := strconv.ParseUint(threshold, 16, 64)
	if err != nil || len(threshold) > digits {
		return 0, false
	}
	rejected <<= 4 * (digits - len(threshold))
	return float64(1<<56) / float64(1<<56-rejected), true
}

// cleanName returns a name without secrets or control characters. One that is cut
// short ends in a hash of the whole, so that two long names do not become one.
func (b *batch) cleanName(name string) string {
	name = b.Redactor.Name(name[:min(len(name), 64*MaxNameBytes)])
	if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' }) {
		name = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return utf8.RuneError
			}
			return r
		}, name)
	}
	if len(name) > MaxNameBytes {
		suffix := fmt.Sprintf("…%08x", uint32(xxhash.Sum64String(name)))
		name = strings.ToValidUTF8(name[:MaxNameBytes-len(suffix)], "") + suffix
	}
	return name
}
