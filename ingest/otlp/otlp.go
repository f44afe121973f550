// Package otlp reads OTLP export requests in place. Most of a span is of no use to
// Faultline, and building a tree of it first would be the pipeline's largest cost.
// A differential fuzz test holds the result against the Collector's decoder.
package otlp

import (
	"fmt"
	"sync"

	"github.com/VictoriaMetrics/easyproto"

	"github.com/mcp-faultline/faultline/ingest/record"
)

// A Record is a span or a log record. It points into the request, and the next record reuses it.
type Record struct {
	record.Record
	TraceID, SpanID, ParentID []byte
	TraceState                string
	// Start and End are in Unix nanoseconds. A log record's time is its End.
	Start, End uint64
	// Raw is the record as it was encoded.
	Raw []byte
}

// Spans calls each for every span of an ExportTraceServiceRequest.
func Spans(request []byte, each func(*Record)) error {
	r := newReader(each)
	defer readers.Put(r)
	return r.request(request, r.span)
}

// Logs calls each for every record of an ExportLogsServiceRequest.
func Logs(request []byte, each func(*Record)) error {
	r := newReader(each)
	defer readers.Put(r)
	return r.request(request, r.logRecord)
}

// IsLogs tells a file of logs from a file of traces: a log record has a number
// where a span has its trace id.
func IsLogs(request []byte) bool {
	return Spans(request, func(*Record) {}) != nil && Logs(request, func(*Record) {}) == nil
}

// A reader remembers its first error and reads no further.
type reader struct {
	each     func(*Record)
	record   Record
	resource record.Fields
	events   [][]byte
	err      error
}

var readers = sync.Pool{New: func() any { return new(reader) }}

func newReader(each func(*Record)) *reader {
	r := readers.Get().(*reader)
	r.each, r.err = each, nil
	return r
}

// A cursor steps through the fields of one message.
type cursor struct {
	easyproto.FieldContext
	rest []byte
}

func (r *reader) next(c *cursor) bool {
	if len(c.rest) == 0 || r.err != nil {
		return false
	}
	c.rest, r.err = c.NextField(c.rest)
	return r.err == nil
}

func (r *reader) check(c *cursor, ok bool) {
	if !ok && r.err == nil {
		r.err = fmt.Errorf("field %d has the wrong type", c.FieldNum)
	}
}

func (r *reader) bytes(c *cursor) []byte {
	b, ok := c.Bytes()
	r.check(c, ok)
	return b
}

func (r *reader) text(c *cursor) string {
	s, ok := c.String()
	r.check(c, ok)
	return s
}

func (r *reader) varint(c *cursor) int64 {
	n, ok := c.Int64()
	r.check(c, ok)
	return n
}

func (r *reader) fixed(c *cursor) uint64 {
	n, ok := c.Fixed64()
	r.check(c, ok)
	return n
}

// field visits every occurrence of one field. Fields may come in any order, so
// what is needed first gets a pass of its own.
func (r *reader) field(message []byte, number uint32, visit func([]byte)) {
	for c := (cursor{rest: message}); r.next(&c); {
		if c.FieldNum == number {
			visit(r.bytes(&c))
		}
	}
}

// request walks the nesting that traces and logs share: resources, scopes, records.
func (r *reader) request(request []byte, read func([]byte)) error {
	r.field(request, 1, func(resourceRecords []byte) {
		r.resource = r.resource[:0]
		r.field(resourceRecords, 1, func(resource []byte) {
			r.field(resource, 1, func(pair []byte) { r.resource.Add(r.keyValue(pair)) })
		})
		resource := new(r.resource)
		r.field(resourceRecords, 2, func(scopeRecords []byte) {
			var scope string
			r.field(scopeRecords, 1, func(message []byte) {
				r.field(message, 1, func(name []byte) { scope = string(name) })
			})
			r.field(scopeRecords, 2, func(message []byte) {
				r.record = Record{Record: record.Record{Scope: scope, Fields: r.record.Fields[:0], Resource: resource}, Raw: message}
				if read(message); r.err == nil {
					r.each(&r.record)
				}
			})
		})
	})
	if r.err != nil {
		return fmt.Errorf("not an OTLP protobuf request: %w", r.err)
	}
	return nil
}

// maxEvents is how many of a span's latest events are read.
const maxEvents = 1024

func (r *reader) span(message []byte) {
	s := &r.record
	r.events = r.events[:0]
	for c := (cursor{rest: message}); r.shortAttributes(&c) && r.next(&c); {
		switch c.FieldNum {
		case 1:
			s.TraceID = r.bytes(&c)
		case 2:
			s.SpanID = r.bytes(&c)
		case 3:
			s.TraceState = r.text(&c)
		case 4:
			s.ParentID = r.bytes(&c)
		case 5:
			s.Name = r.text(&c)
		case 6:
			s.Kind = record.Kind(max(0, int32(r.varint(&c))))
		case 7:
			s.Start = r.fixed(&c)
		case 8:
			s.End = r.fixed(&c)
		case 9:
			s.Fields.Add(r.keyValue(r.bytes(&c)))
		case 11:
			r.events = append(r.events[max(0, len(r.events)+1-maxEvents):], r.bytes(&c))
		case 15:
			for status := (cursor{rest: r.bytes(&c)}); r.next(&status); {
				switch status.FieldNum {
				case 2:
					s.Message = r.text(&status)
				case 3:
					s.Status = record.Status(max(0, int32(r.varint(&status))))
				}
			}
		}
	}
	s.HasParent = !IsZero(s.ParentID)
	// Latest first: of several exceptions, the last is the one that ended the call.
	for i := len(r.events) - 1; i >= 0; i-- {
		r.field(r.events[i], 3, func(pair []byte) {
			if key, value := r.keyValue(pair); DescribesSpan(key) {
				s.Fields.Add(key, value)
			}
		})
	}
}

// DescribesSpan reports whether a span event's attribute is worth adding to its
// span's. Most are not: they describe the event, such as an attempt that was retried.
func DescribesSpan(key string) bool {
	return key == "exception.type" || key == "exception.message" || key == "mcp.backend.name" || key == "mcp.session.id"
}

// shortAttributes reads the run of attributes under 128 bytes that is most of a span, and returns true.
func (r *reader) shortAttributes(c *cursor) bool {
	const tag = 9<<3 | 2
	for len(c.rest) >= 2 && c.rest[0] == tag && c.rest[1] < 0x80 && int(c.rest[1]) <= len(c.rest)-2 {
		end := 2 + int(c.rest[1])
		r.record.Fields.Add(r.keyValue(c.rest[2:end]))
		c.rest = c.rest[end:]
	}
	return true
}

func (r *reader) logRecord(message []byte) {
	l := &r.record
	l.Kind = record.Line
	var observed uint64
	for c := (cursor{rest: message}); r.next(&c); {
		switch c.FieldNum {
		case 1:
			l.End = r.fixed(&c)
		case 2:
			l.Status = StatusOf(int32(r.varint(&c)))
		case 5:
			l.Message = r.value(r.bytes(&c))
		case 6:
			l.Fields.Add(r.keyValue(r.bytes(&c)))
		case 9:
			l.TraceID = r.bytes(&c)
		case 10:
			l.SpanID = r.bytes(&c)
		case 11:
			observed = r.fixed(&c)
		case 12:
			l.Name = r.text(&c)
		}
	}
	if l.End == 0 {
		l.End = observed
	}
}

// StatusOf returns the status that a log record's severity stands for.
func StatusOf(severity int32) record.Status {
	const warn, failure = 13, 17
	switch {
	case severity >= failure:
		return record.Error
	case severity >= warn:
		return record.Warning
	case severity > 0:
		return record.OK
	}
	return 0
}

// IsZero reports whether an id is absent.
func IsZero(id []byte) bool {
	for _, b := range id {
		if b != 0 {
			return false
		}
	}
	return true
}
