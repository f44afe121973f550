package ingest

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/ingest/event"
	"github.com/mcp-faultline/faultline/ingest/jsonstream"
	"github.com/mcp-faultline/faultline/ingest/otlp"
	"github.com/mcp-faultline/faultline/internal/observation"
)

func (b *batch) readJSON(body []byte, signal otlp.Signal, read func(protobuf []byte) error) error {
	for requests := jsonstream.NewReader(bytes.NewReader(body)); ; {
		request, err := requests.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err = cmp.Or(err, request.Err); err != nil {
			return err
		}
		if err := signal.FromJSON(request.JSON, read, func(err error) { b.reject(0, err) }); err != nil {
			return err
		}
	}
}

func (b *batch) readSpans(request []byte) error {
	b.signal = observation.Span
	return otlp.Spans(request, func(s *otlp.Record) {
		if b.items() > MaxItems || !b.Config.Attributes.Read(&s.Span, &b.report) || isQuietNotification(&b.report) {
			b.result.Ignored++
		} else if err := b.addSpan(s); err != nil {
			b.reject(0, fmt.Errorf("span %q (%.8x): %w", b.cleanName(s.Name), s.SpanID, err))
		}
	})
}

// A notification has no answer, so it is no call unless it was refused.
func isQuietNotification(r *emitter.Report) bool {
	return !r.Evidence.Failed && strings.HasPrefix(r.Method, "notifications/")
}

func (b *batch) addSpan(s *otlp.Record) error {
	switch {
	case len(s.TraceID) != 16 || otlp.IsZero(s.TraceID):
		return errors.New("its trace id must be 16 bytes, not all zero")
	case len(s.SpanID) != 8 || otlp.IsZero(s.SpanID):
		return errors.New("its span id must be 8 bytes, not all zero")
	case s.HasParent && len(s.ParentID) != 8:
		return errors.New("its parent's id must be 8 bytes")
	case s.Start == 0:
		return errors.New("it has no start time")
	}
	o := observation.Observation{
		Trace: xxhash.Sum64(s.TraceID), Span: binary.BigEndian.Uint64(s.SpanID),
		Start: int64(s.Start / 1e3), Duration: observation.NoDuration,
		Labels: b.labelsFor(&b.report, observation.Span, s.Service(), s.TraceState),
	}
	o.Origin = origin(o.Labels, "")
	if s.HasParent {
		o.Parent = binary.BigEndian.Uint64(s.ParentID)
	}
	if s.End >= s.Start {
		o.Duration = int64(s.End/1e3) - o.Start
	}
	return b.add(&o, &b.report, s.TraceID)
}

// severityWarn is OTLP's lowest number for a warning.
const severityWarn = 13

func (b *batch) readLogs(request []byte) error {
	b.signal = observation.Log
	// A resent request has the same records, so their bytes can stand in for an id.
	occurrences := map[uint64]int{}
	return otlp.Logs(request, func(l *otlp.Record) {
		if b.items() > MaxItems {
			return
		}
		e, err := b.eventInLog(l)
		if err == nil {
			sum := xxhash.Sum64(l.Raw)
			occurrences[sum]++
			derived := fmt.Sprint(sum, occurrences[sum])
			if e.Time.IsZero() {
				derived = rand.Text() // Without a time, equal records may be different calls.
			}
			err = b.addEvent(&e, cmp.Or(l.Service(), e.Gateway), derived)
		}
		if errors.Is(err, event.ErrNotMCP) {
			b.result.Ignored++
		} else if err != nil {
			b.reject(0, err)
		}
	})
}

// eventInLog reads a record that is an access log's line, that carries one in
// its body, or that tells of trouble in a span.
func (b *batch) eventInLog(l *otlp.Record) (event.Event, error) {
	var logged time.Time
	if l.End > 0 {
		logged = time.Unix(0, int64(min(l.End, math.MaxInt64)))
	}
	e := event.Event{Signal: observation.Log, Time: logged, Duration: -1}
	// A Collector that tails a JSON log leaves the ids among the attributes.
	traceID, _ := hex.DecodeString(l.Get("trace.id"))
	spanID, _ := hex.DecodeString(l.Get("span.id"))
	if !otlp.IsZero(l.SpanID) {
		traceID, spanID = l.TraceID, l.SpanID
	}
	if l.HasParent = len(traceID) == len(e.TraceID) && len(spanID) == len(e.SpanID); l.HasParent {
		e.TraceID, e.SpanID = [16]byte(traceID), [8]byte(spanID)
	}
	if event.IsLogLine(l.Body) {
		inBody, err := event.Parse([]byte(l.Body), &b.Config.Attributes)
		inBody.Time = cmp.Or(inBody.Time, logged)
		if inBody.SpanID == [8]byte{} {
			inBody.TraceID, inBody.SpanID = e.TraceID, e.SpanID
		}
		return inBody, err
	}
	l.Message, l.Error = l.Body, l.Severity >= severityWarn || l.Severity == 0 && l.Body != ""
	if !b.Config.Attributes.ReadLog(&l.Span, &e.Report) {
		return e, event.ErrNotMCP
	}
	if e.Role != observation.Detail {
		e.EndAt(logged, l.Get("duration"))
	}
	return e, nil
}
