package ingest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/sampling"

	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/redact"
)

// MaxNameBytes bounds every name, since outsiders choose them.
const MaxNameBytes = 128

// MaxWeight is the most calls that one span may stand for.
const MaxWeight = 100_000

// maxCached bounds each of a batch's caches.
const maxCached = 4096

// labelsFor returns the redacted, bounded labels of a report. Each combination is worked out once.
func (b *batch) labelsFor(r *emitter.Report, signal observation.Signal, traceState string) *observation.Labels {
	service, weight := r.Service, statedWeight(traceState)
	key := append(b.key[:0], byte(r.Role), byte(r.ServerFrom), byte(r.Traits), byte(r.Traits>>8), byte(r.Traits>>16), signal[0])
	key = binary.AppendUvarint(key, math.Float64bits(weight))
	add := func(part string) { key = append(binary.AppendUvarint(key, uint64(len(part))), part...) }
	add(b.sender)
	add(service)
	add(r.Emitter)
	add(r.Keys)
	b.names = r.Names
	b.names.Tenant = "" // The observation holds it.
	for i := range observation.Dimensions {
		add(*observation.Dimensions[i].Of(&b.names))
	}
	b.key = key
	if labels, ok := b.labels[string(key)]; ok {
		return labels
	}

	name := func(s string) string { return strings.Clone(b.cleanName(s)) }
	service = name(cmp.Or(service, r.Emitter))
	l := &observation.Labels{
		Source: service, Emitter: r.Emitter, Signal: signal, Role: r.Role, Traits: r.Traits, ServerFrom: r.ServerFrom, Weight: 1,
		Names: b.names,
	}
	l.Credential = b.Redactor.Credential(l.Credential)
	for _, d := range observation.Dimensions {
		*d.Of(&l.Names) = name(*d.Of(&l.Names))
	}
	if r.Keys != "" {
		l.Keys, l.Profile = cleanNote(r.Keys), cleanNote(r.Profile)
	}
	// The token's name comes first, so that no sender can pass for another.
	if b.sender != "" && b.sender != service {
		l.Source = b.sender + "/" + service
	}
	sources := b.Config.Sources
	configure(l, cmp.Or(sources[l.Source], sources[b.sender], sources[service]), weight)
	if len(b.labels) >= maxCached {
		clear(b.labels)
	}
	if len(key) <= 16*MaxNameBytes {
		b.labels[string(key)] = l
	}
	return l
}

func configure(l *observation.Labels, source Source, weight float64) {
	isSpan := l.Signal == observation.Span
	if weight > 0 {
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

// statedWeight is how many calls a span stands for by its trace state, such as "ot=th:8", or else zero.
func statedWeight(traceState string) float64 {
	if traceState == "" {
		return 0
	}
	// What is wrong with another vendor's entry does not spoil the threshold.
	for entry := range strings.SplitSeq(traceState, ",") {
		if value, ok := strings.CutPrefix(strings.TrimSpace(entry), "ot="); ok {
			state, _ := sampling.NewOpenTelemetryTraceState(value)
			// Nobody samples so thinly, and one such span would outweigh all the rest.
			if weight := state.AdjustedCount(); weight <= MaxWeight {
				return weight
			}
		}
	}
	return 0
}

// usualName is cleanName for tenants and users, who call again and again.
func (b *batch) usualName(name string) string {
	clean, known := b.people[name]
	if known {
		return clean
	}
	if len(name) > MaxNameBytes {
		return b.cleanName(name)
	}
	if len(b.people) >= maxCached {
		clear(b.people)
	}
	name = strings.Clone(name)
	clean = b.cleanName(name)
	b.people[name] = clean
	return clean
}

// cleanName returns a name without secrets or control characters. One that is cut
// short ends in a hash of the whole, so that two long names do not become one.
func (b *batch) cleanName(name string) string {
	name = b.Redactor.Name(name[:min(len(name), 64*MaxNameBytes)])
	if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' }) {
		name = strings.Map(withoutControls, name)
	}
	if len(name) > MaxNameBytes {
		suffix := fmt.Sprintf("…%08x", uint32(xxhash.Sum64String(name)))
		name = strings.ToValidUTF8(name[:MaxNameBytes-len(suffix)], "") + suffix
	}
	return name
}

func withoutControls(r rune) rune {
	if unicode.IsControl(r) {
		return utf8.RuneError
	}
	return r
}

// cleanNote bounds a text that is made of keys' names. A map's keys may be anything, even addresses.
func cleanNote(text string) string {
	text = redact.Text(text)
	return strings.Clone(strings.Map(withoutControls, text[:min(len(text), 6*MaxNameBytes)]))
}
