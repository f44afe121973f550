package emitter

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/ingest/record"
	"github.com/mcp-faultline/faultline/internal/redact"
)

// A Place is when a line or an event happened, and in which trace.
type Place struct {
	ID string
	// These are zero where it names no span.
	TraceID          [16]byte
	SpanID, ParentID [8]byte
	// Time is zero, and Duration negative, where it states none.
	Time     time.Time
	Duration time.Duration
	// Zoneless is true if the time had no zone, and was taken for UTC.
	Zoneless bool
}

// Place returns that of the line that was last read. logged is when something else says that it was written, or zero.
func (r *Reader) Place(logged time.Time) (Place, error) {
	p := Place{ID: r.get(id), Time: logged}
	for m, dst := range map[meaning][]byte{traceID: p.TraceID[:], spanID: p.SpanID[:], parentID: p.ParentID[:]} {
		// Logs put all sorts of things under these names.
		if id, err := DecodeID(r.get(m)); err == nil && len(id) == len(dst) {
			copy(dst, id)
		}
	}
	_, unit := record.CutUnit(r.from(duration).name)
	p.Duration = record.ParseDuration(r.get(duration), cmp.Or(unit, "ms"))

	when := end
	if r.at[start] != 0 {
		when = start
	}
	switch t, zoned := record.ParseTime(r.timeText(when)); {
	case zoned, !t.IsZero() && logged.IsZero():
		p.Time, p.Zoneless = t, !zoned
	case r.get(when) != "" && logged.IsZero():
		return p, fmt.Errorf("%s is %.60q; want %s", r.from(when).written, redact.Text(r.get(when)), record.WantTime)
	default:
		when = end
	}
	if when == end && !p.Time.IsZero() {
		p.Time = p.Time.Add(-max(p.Duration, 0))
	} else if ended, _ := record.ParseTime(r.get(end)); p.Duration < 0 && !p.Time.IsZero() && !ended.Before(p.Time) {
		p.Duration = ended.Sub(p.Time)
	}
	return p, nil
}

// timeText returns the record's own time if that has a zone, and otherwise one of its envelope's that does.
func (r *Reader) timeText(when meaning) string {
	if _, zoned := record.ParseTime(r.get(when)); zoned {
		return r.get(when)
	}
	text := r.get(when)
	for _, f := range r.fields[r.own:r.ownEnd] {
		if f.key.meaning != when || f.key.owner != "" {
			continue
		}
		if _, zoned := record.ParseTime(f.value); zoned {
			return f.value
		}
		if f.key.name == "date" && r.from(when).name == "time" {
			text = f.value + " " + text // A table may have a column for each.
		}
	}
	return text
}

// DecodeID reads a trace's or a span's id.
func DecodeID(text string) ([]byte, error) {
	return hex.DecodeString(strings.ReplaceAll(strings.TrimPrefix(text, "0x"), "-", ""))
}

// Profiled reports whether a profile knew the last record.
func (r *Reader) Profiled() bool { return r.profile != nil }

// HasLevelOrPath reports whether the last record had a severity or a request's path among its keys.
func (r *Reader) HasLevelOrPath() bool { return r.at[level] != 0 || r.at[path] != 0 }

// HasMessageOrTime reports whether the last record had either, as a line of any log does.
func (r *Reader) HasMessageOrTime() bool { return r.at[message] != 0 || r.at[end] != 0 }

// SaysMoreThan reports whether the last record had a key that tells of a call or of
// a log and is not among the given ones.
func (r *Reader) SaysMoreThan(keys []string) bool {
	return slices.ContainsFunc(r.record.Fields, func(f record.Field) bool {
		switch k := r.keyFor(f.Key); k.meaning {
		case tool, method, server, backend, succeeded, failed, outcome, status, httpStatus, errorText, level, end, start, service:
			return k.owner == "" && !slices.Contains(keys, f.Key)
		default:
			return k.name == "msg" || k.name == record.TextKey || k.opens && strings.HasPrefix(f.Value, "{") && k.hints&(ofMCP|ofTool) != 0
		}
	})
}
