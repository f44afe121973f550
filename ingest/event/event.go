// Package event reads one JSON object or log record: Faultline's own event, a bare response, or a line of some log.
package event

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/ingest/record"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// An Event is one report of a call, not yet redacted.
type Event struct {
	emitter.Report
	emitter.Place
	Signal observation.Signal
}

// Emitter is that of Faultline's own events.
const Emitter = "events"

// ErrNotMCP is returned for a sound line that is about something else.
var ErrNotMCP = errors.New("this log line is not about an MCP call")

// Fields are the keys of an event.
var Fields = func() []string {
	keys := strings.Fields("response error http_method http_status headers credential_sent id time trace_id span_id user session_id duration_ms arguments")
	for _, d := range observation.Dimensions {
		keys = append(keys, d.Name)
	}
	return keys
}()

// derivedID is the key under which an upload names a record.
const derivedID = "faultline.id"

// Parse reads one JSON object.
func Parse(object []byte, reader *emitter.Reader) (Event, error) {
	parsed := gjson.ParseBytes(object)
	f := newFields(parsed)
	line := record.Record{Kind: record.Line}
	line.Fields.AddObject(parsed)
	line.Fields = slices.DeleteFunc(line.Fields, func(f record.Field) bool { return f.Key == derivedID })
	e, err := read(f, &line, reader, time.Time{})
	e.ID = cmp.Or(e.ID, f.text(derivedID))
	return e, err
}

// ParseLog reads an OTLP log record, whose body may itself be a line or an event. logged is its time, or zero.
func ParseLog(line *record.Record, reader *emitter.Reader, logged time.Time) (Event, error) {
	f := &fields{}
	if strings.ContainsAny(line.Message, "{=") {
		if object, structured := record.FromText(line.Message); structured {
			attributes := line.Fields
			line.Fields = nil
			line.Fields.AddObject(gjson.Parse(object))
			line.Fields = append(line.Fields, attributes...)
			if isEventText(line.Message) {
				f = newFields(gjson.Parse(object))
			}
		}
	}
	e, err := read(f, line, reader, logged)
	e.Time = cmp.Or(e.Time, logged)
	return e, err
}

// isEventText wants more than a key "error", which any application's JSON log may have.
func isEventText(text string) bool {
	has := func(key string) bool { return gjson.Get(text, key).Exists() }
	return strings.HasPrefix(text, "{") && has("tool") && slices.ContainsFunc(outcomes, has) && gjson.Valid(text)
}

func read(f *fields, line *record.Record, reader *emitter.Reader, logged time.Time) (e Event, err error) {
	e.Duration = -1
	var found *emitter.Report
	if reader.Read(line, &e.Report) {
		found = &e.Report
	}
	switch {
	case isEvent(f, reader, found):
		service := e.Service
		e.Report, e.Signal = emitter.Report{}, observation.Event
		err = readEvent(f, &e)
		if e.Service = e.Gateway; line.Resource != nil {
			e.Service = cmp.Or(service, e.Gateway)
		}
		if errors.Is(err, errNoOutcome) && slices.ContainsFunc(outcomes, f.mentions) {
			reader.AsUnread(&e.Report)
			e.Keys, err = e.Keys+" (the outcome is empty)", nil
		}
	case found != nil:
		e.Signal, e.Service = observation.Log, cmp.Or(e.Service, e.Gateway)
		// Some of a log's lines may pass for events. They must all have one source, or its failures would be in no rate.
		if e.Emitter == emitter.General && line.Resource == nil {
			e.Service = cmp.Or(e.Gateway, e.Service, Emitter)
		}
		if e.Place, err = reader.Place(logged); e.Traits.Has(observation.Unread) {
			err = nil // Its time is the least of what is not understood.
		}
	default:
		return e, ErrNotMCP
	}
	e.Evidence.Server, e.Evidence.Tool, e.Evidence.Method, e.Evidence.Time = e.Server, e.Tool, e.Method, e.Time
	return e, cmp.Or(f.err, err)
}

// outcomes are the keys of which an event needs one.
var outcomes = []string{"response", "error", "http_status"}

var errNoOutcome = errors.New("an event needs one of response, error and http_status")

// isEvent tells an event from a log's line that shares some of its keys. A line has keys of its
// own that mean something, such as a level. found is what the reader made of it as a line, or nil.
func isEvent(f *fields, reader *emitter.Reader, found *emitter.Report) bool {
	switch {
	case len(f.values) == 0:
		return f.object.IsObject()
	case isBareResponse(f):
		return true
	case reader.Profiled():
		return false
	case reader.SaysMoreThan(Fields):
		// Where it names no call, only the lack of a level and a message sets it apart from a program's other complaints.
		isCall := found != nil && found.Role != observation.Detail
		// A hook may stamp its events as a log would, but they name their server or gateway and have no other key.
		isHooks := f.has("server", "gateway") && f.hasOnly(append([]string{"level", "timestamp", "service"}, Fields...))
		return !isCall && (isHooks || !reader.HasLevelOrPath()) && !f.has("msg", record.TextKey, "url", "request") && f.has(outcomes...)
	case slices.ContainsFunc(outcomes, f.mentions):
		return true
	}
	// It is a faulty event if it has only an event's keys, or nothing of a log's line either.
	return f.hasOnly(Fields) || found == nil && !reader.HasMessageOrTime()
}

func (f *fields) hasOnly(keys []string) bool {
	for key := range f.values {
		if key != derivedID && !slices.Contains(keys, key) {
			return false
		}
	}
	return true
}

func readEvent(f *fields, e *Event) error {
	e.Emitter, e.Role, e.Method = Emitter, observation.Gateway, emitter.ToolsCall
	evidence := &e.Evidence
	if isBareResponse(f) {
		evidence.Response = f.object.Raw
		evidence.Failed = !evidence.Succeeded()
		return nil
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
	// An error of null or false says that there was none. An empty one may as well be an exception without a message.
	noError := f.mentions("error") && f.values["error"].Type != gjson.String && (e.Tool != "" || f.has("error"))
	if evidence.Response == "" && evidence.Error == "" && !f.has("http_status") && !noError && (f.has("error") || !f.has("response")) {
		return errNoOutcome
	}
	return nil
}

// isBareResponse recognises a JSON-RPC response or a tool result, as people paste them.
// Its id is the request's, which repeats, so it must not be taken for an event's.
func isBareResponse(f *fields) bool {
	if f.has("response", "http_status", "tool_name", "toolName", "level", "timestamp") || f.has("tool") && !f.has("content") {
		return false
	}
	return f.has("jsonrpc") && f.has("result", "error") || f.has("isError", "is_error") || f.values["content"].IsArray() ||
		f.values["result"].Get("content").IsArray()
}

// WithID names an event or a line that lacks an id of its own with the given one.
func WithID(object []byte, id func() string) []byte {
	f := newFields(gjson.ParseBytes(object))
	switch {
	case isBareResponse(f):
		return fmt.Appendf(nil, `{"id":%q,"response":%s}`, id(), object)
	case len(f.values) == 0:
		return object
	}
	return fmt.Appendf(nil, `{%q:%q,%s`, derivedID, id(), object[1:])
}

// An ItemError is a fault in one item. The items after it can still be read.
type ItemError struct{ error }

func (e ItemError) Unwrap() error { return e.error }

// A Reader yields the events of a file: in any form that a record.Stream reads.
type Reader struct {
	items  *record.Stream
	reader *emitter.Reader
}

// NewReader reads events from r.
func NewReader(r io.Reader, config *emitter.Config) *Reader {
	return &Reader{record.NewStream(r), emitter.NewReader(config)}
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
			e, err = Parse(item.JSON, r.reader)
		}
		if err == nil && e.Traits.Has(observation.Unread) {
			err = fmt.Errorf("it looks like a tool call, but does not say how that ended; its keys are %s", e.Keys)
		}
		if err == nil {
			return e, nil
		}
		if !errors.Is(err, ErrNotMCP) {
			return Event{}, ItemError{item.Blame(err)}
		}
	}
}

// AccountOf corrects the account of a record that was an event, whose fields go by their own names.
func AccountOf(line emitter.Account) emitter.Account {
	keys := line.Ignored
	for _, t := range line.Took {
		keys = append(keys, t.Key)
	}
	a := emitter.Account{Kind: line.Kind, Service: line.Service}
	for _, key := range keys {
		if field, _, _ := strings.Cut(key, "."); slices.Contains(Fields, field) {
			a.Took = append(a.Took, emitter.Taking{Field: field, Key: field})
		} else {
			a.Ignored = append(a.Ignored, key)
		}
	}
	return a
}
