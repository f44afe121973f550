package ingest

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/mcp-faultline/faultline/classify"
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
		if b.items() > MaxItems || !b.reader.Read(&s.Record, &b.report) {
			b.witness(&b.report, event.ErrNotMCP)
			b.result.Ignored++
			return
		}
		b.witness(&b.report, nil)
		if err := b.addSpan(s); err != nil {
			b.reject(0, fmt.Errorf("span %q (%.8x): %w", b.cleanName(s.Name), s.SpanID, err))
		}
	})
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
		Labels: b.labelsFor(&b.report, observation.Span, s.TraceState),
	}
	o.Origin = origin(o.Labels, "")
	if s.HasParent {
		o.Parent = binary.BigEndian.Uint64(s.ParentID)
	}
	if s.End >= s.Start {
		o.Duration = int64(s.End/1e3) - o.Start
	}
	if err := b.add(&o, &b.report, s.TraceID); err != nil || b.report.Output == "" {
		return err
	}
	return b.addOutput(o, s)
}

// addOutput keeps a tool's output as evidence, but only if it surely reads as an error. Some frameworks
// have the text of a tool error and call it a success, while the SDK below has the failure without the text.
func (b *batch) addOutput(o observation.Observation, s *otlp.Record) error {
	r := emitter.Report{Emitter: b.report.Emitter, Service: b.report.Service, Role: observation.Detail}
	r.Evidence = classify.Evidence{Error: b.report.Output, Failed: true}
	if v := classify.BuiltIn().Classify(r.Evidence); v.Category == classify.Unknown || v.Guessed || !strings.Contains(strings.TrimSpace(r.Evidence.Error), " ") {
		return nil
	}
	o.Labels, o.Caller = b.labelsFor(&r, observation.Span, ""), ""
	o.Origin = origin(o.Labels, "output")
	return b.encode(&o, &r, s.TraceID)
}

func (b *batch) readLogs(request []byte) error {
	b.signal = observation.Log
	// A resent request has the same records, so their bytes can stand in for an id.
	occurrences := map[uint64]int{}
	return otlp.Logs(request, func(l *otlp.Record) {
		if b.items() > MaxItems {
			return
		}
		e, err := b.eventInLog(l)
		b.witness(&e.Report, err)
		if err == nil {
			sum := xxhash.Sum64(l.Raw)
			occurrences[sum]++
			derived := fmt.Sprint(sum, occurrences[sum])
			if e.Time.IsZero() {
				derived = rand.Text() // Without a time, equal records may be different calls.
			}
			err = b.addEvent(&e, derived)
		}
		if errors.Is(err, event.ErrNotMCP) {
			b.result.Ignored++
		} else if err != nil {
			b.reject(0, err)
		}
	})
}

func (b *batch) eventInLog(l *otlp.Record) (event.Event, error) {
	var logged time.Time
	if l.End > 0 {
		logged = time.Unix(0, int64(min(l.End, math.MaxInt64)))
	}
	l.HasParent = !otlp.IsZero(l.SpanID) && len(l.TraceID) == 16 && len(l.SpanID) == 8
	e, err := event.ParseLog(&l.Record, b.reader, logged)
	if l.HasParent && e.SpanID == [8]byte{} {
		e.TraceID, e.SpanID = [16]byte(l.TraceID), [8]byte(l.SpanID)
	}
	return e, err
}
