// Package event reads the JSON that gateways report calls in: Faultline's own
// events, bare responses, and the access logs of agentgateway and ToolHive.
package event

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/ingest/jsonstream"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// An Event is one report of a call, not yet redacted.
type Event struct {
	emitter.Report
	Signal observation.Signal
	ID     string
	// TraceID and SpanID are zero where the event names no span.
	TraceID [16]byte
	SpanID  [8]byte
	// Time is zero, and Duration negative, where the event states none.
	Time     time.Time
	Duration time.Duration
}

// ErrNotMCP is returned for a sound line of an access log that is about other traffic.
var ErrNotMCP = errors.New("this log line is not about an MCP call")

// Parse reads one JSON object. The mapping applies to access logs.
func Parse(object []byte, mapping *emitter.Mapping) (Event, error) {
	f := newFields(gjson.ParseBytes(object))
	e := Event{Signal: observation.Log, Duration: -1}
	var err error
	switch {
	case isToolHiveAudit(f):
		err = readToolHiveAudit(f, &e)
	case isAgentgatewayLine(f):
		err = readAgentgatewayLine(f, mapping, &e)
	default:
		e.Signal = observation.Event
		err = readEvent(f, &e)
	}
	e.Evidence.Server, e.Evidence.Tool, e.Evidence.Method, e.Evidence.Time = e.Server, e.Tool, e.Method, e.Time
	return e, cmp.Or(f.err, err)
}

func readEvent(f *fields, e *Event) error {
	e.Emitter, e.Role, e.Method = "events", observation.Gateway, emitter.ToolsCall
	evidence := &e.Evidence
	if isBareResponse(f) {
		evidence.Response = f.object.Raw
		evidence.Failed = !evidence.Succeeded()
		return nil
	}
	if !f.has("response", "error", "http_status") {
		return errors.New("an event needs one of response, error and http_status")
	}
	e.ID, e.Time = f.text("id"), f.time("time")
	f.id("trace_id", e.TraceID[:])
	f.id("span_id", e.SpanID[:])
	if ms, ok := f.number("duration_ms", 0, 1e12); ok {
		e.Duration = time.Duration(ms * float64(time.Millisecond))
	}
	for _, d := range observation.Dimensions {
		*d.Of(&e.Names) = f.text(d.Name)
	}
	e.ServerFrom, e.Arguments = observation.FromRoute, f.body("arguments")
	e.User, e.Session = f.text("user"), f.text("session_id")

	evidence.HTTPMethod = strings.ToUpper(f.text("http_method"))
	if evidence.HTTPMethod != "GET" && evidence.HTTPMethod != "DELETE" {
		e.Method = cmp.Or(e.Method, emitter.ToolsCall)
	}
	status, _ := f.number("http_status", 0, 999)
	evidence.HTTPStatus = int(status)
	evidence.Headers = f.headers("headers")
	evidence.CredentialSent = f.truth("credential_sent")
	evidence.InSession = e.Session != ""
	evidence.Response, evidence.Error = f.body("response"), f.body("error")
	evidence.Failed = !evidence.Succeeded()
	return nil
}

// isBareResponse recognises a JSON-RPC response or a tool result, as people paste them.
// Its id is the request's, which repeats, so it must not be taken for an event's.
func isBareResponse(f *fields) bool {
	if f.has("response", "http_status") {
		return false
	}
	return f.has("jsonrpc") && f.has("result", "error") || f.has("isError", "is_error") || f.values["content"].IsArray() ||
		f.values["result"].Get("content").IsArray()
}

// WithID returns an event that lacks an id with the given one, and any other object as it is.
func WithID(object []byte, id func() string) []byte {
	f := newFields(gjson.ParseBytes(object))
	switch {
	case isBareResponse(f):
		return fmt.Appendf(nil, `{"id":%q,"response":%s}`, id(), object)
	case f.text("id") != "" || f.err != nil || len(f.values) == 0 || isToolHiveAudit(f):
		return object
	}
	return fmt.Appendf(nil, `{"id":%q,%s`, id(), object[1:])
}

// An ItemError is a fault in one item. The items after it can still be read.
type ItemError struct{ error }

func (e ItemError) Unwrap() error { return e.error }

// A Reader yields the events of a file: one object, an array, or one a line.
type Reader struct {
	items   *jsonstream.Reader
	mapping *emitter.Mapping
}

// NewReader reads events from r.
func NewReader(r io.Reader, mapping *emitter.Mapping) *Reader {
	return &Reader{jsonstream.NewReader(r), mapping}
}

// Next returns the next event, an ItemError, io.EOF, or an error that ends the file.
// Log lines about other traffic are passed over.
func (r *Reader) Next() (Event, error) {
	for {
		item, err := r.items.Next()
		if err != nil {
			return Event{}, err
		}
		var e Event
		if err = item.Err; err == nil {
			e, err = Parse(item.JSON, r.mapping)
		}
		if err == nil {
			return e, nil
		}
		if !errors.Is(err, ErrNotMCP) {
			return Event{}, ItemError{item.Blame(err)}
		}
	}
}
