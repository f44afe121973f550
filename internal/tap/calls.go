package tap

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/mcp-faultline/faultline/classify"
)

// Bounds on what is remembered.
const (
	maxOpenCalls = 20_000
	maxSessions  = 20_000
	maxNameBytes = 256
)

const (
	metaPrefix = `_meta.io\.modelcontextprotocol/`
	// listen stays open for as long as the client likes, so only its refusal is news.
	listen = "subscriptions/listen"
)

// A caller is what a transport knows of the requests that it carries.
type caller struct {
	// scope is where a request's id is looked for: the session, or else all who
	// send the same credentials. Without a session, several clients may use one id.
	scope string
	// session is a digest: the id itself lets its holder into the session.
	session string
	version string
	// The rest is known only over HTTP.
	parent         trace.SpanContext
	credentialSent *bool
	// marks names the request's headers whose presence bears on a verdict.
	marks   []string
	secrets []string
	// header names who the requests are for.
	header http.Header
}

type callKey struct{ scope, id string }

// A call is a request of the client's.
type call struct {
	*caller
	key                                  callKey
	id, method, subject, client, version string
	parent                               trace.SpanContext
	start                                time.Time
	identity                             identity
	// arguments is a digest, and empty if they were not read whole.
	arguments string

	// The tap's lock guards the rest. When timer fires, the call ends as ifSilent says.
	timer    *time.Timer
	ifSilent ending
	// broken says that ifSilent has already happened, and only further news can undo it.
	broken bool
}

// An ending is how a call ended. The zero value is a success, now.
type ending struct {
	classify.Evidence
	at time.Time
	// unread says that there was an answer, or may yet be one, that the tap cannot read.
	unread bool
}

func failure(errorType, text string) ending {
	return ending{Evidence: classify.Evidence{Failed: true, ErrorType: errorType, Error: text}}
}

// The tap's own words for calls without an answer.
var (
	cancelled    = failure("cancelled", "cancelled by the client")
	clientGaveUp = failure("timeout", "the request timed out in the client")
	clientLeft   = failure("connection_lost", "the client's connection closed before the answer")
	streamEnded  = failure("connection_lost", "the server's stream ended without an answer")
	tapStopped   = failure("connection_lost", "the tap stopped, so the connection closed before the answer")
	notAnAnswer  = failure("invalid_response", "invalid response from the server: it holds no JSON-RPC answer to the request")
)

// A cancellation's reason is free text, and so is read but not exported.
var saysTimeout = regexp.MustCompile(`(?i)timed?[ _-]?out|deadline`)

// keyOf tells the id 1 from the id "1".
func keyOf(scope string, id gjson.Result) callKey {
	text := id.String()
	if len(text) > maxNameBytes {
		text = digest(text)
	}
	return callKey{scope, id.Type.String() + text}
}

// newCall reads a request or a notification, which may be unfinished.
func (t *tap) newCall(from *caller, message gjson.Result, start time.Time) *call {
	params, id := message.Get("params"), message.Get("id")
	c := &call{
		caller: from, key: keyOf(from.scope, id), start: start, id: name(id.String()), method: name(message.Get("method").Str),
		client:  name(cmp.Or(params.Get(metaPrefix+"clientInfo.name").Str, params.Get("clientInfo.name").Str)),
		version: name(cmp.Or(params.Get(metaPrefix+"protocolVersion").Str, from.version)),
	}
	if c.method == "tools/call" || c.method == "prompts/get" {
		c.subject = name(params.Get("name").Str)
	}
	meta := params.Get("_meta")
	c.identity = t.identify(from, meta.Get("baggage").Str)
	if c.parent = parentIn(propagation.MapCarrier{"traceparent": meta.Get("traceparent").Str, "tracestate": meta.Get("tracestate").Str}); !c.parent.IsValid() {
		c.parent = from.parent
	}
	if c.client == "" {
		c.client, _ = t.clients.Get(from.session)
	}
	return c
}

func parentIn(carrier propagation.TextMapCarrier) trace.SpanContext {
	// Only the sampling entry is of use here, and the copy lets go of the message.
	parent := trace.SpanContextFromContext(propagation.TraceContext{}.Extract(context.Background(), carrier))
	state, _ := trace.TraceState{}.Insert("ot", strings.Clone(parent.TraceState().Get("ot")))
	return parent.WithTraceState(state)
}

// fromClient takes note of a message. It returns nil for an answer to the server's own request.
func (t *tap) fromClient(from *caller, message gjson.Result, cut bool, start time.Time) (c *call, opened bool) {
	if !message.Get("method").Exists() {
		return nil, false
	}
	c = t.newCall(from, message, start)
	if c.method == "tools/call" && !cut {
		c.arguments = t.digester.ArgumentsDigest(cmp.Or(message.Get("params.arguments").Raw, "{}"))
	}
	if c.method == "notifications/cancelled" {
		end := cancelled
		if saysTimeout.MatchString(message.Get("params.reason").Str) {
			end = clientGaveUp
		}
		t.end(t.findCancelled(keyOf(from.scope, message.Get("params.requestId")), c), end)
	}
	return c, message.Get("id").Type != gjson.Null && t.begin(c)
}

func (t *tap) begin(c *call) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.openCount >= maxOpenCalls {
		t.outbox.lose(fmt.Errorf("more than %d calls are open", maxOpenCalls))
		return false
	}
	t.open[c.key] = append(t.open[c.key], c)
	t.openCount++
	c.timer = time.AfterFunc(t.Patience, func() { t.endSilent(c) })
	return true
}

// find returns the oldest open call with the key, or nil. A careless client
// uses an id twice, so a transport that knows whose call it must be says so.
func (t *tap) find(key callKey, of *caller) *call {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range t.open[key] {
		if of == nil || c.caller == of {
			return c
		}
	}
	return nil
}

// findCancelled returns the call that a cancellation is for, or nil. Without a session
// it takes only a call that cannot be mistaken for another client's.
func (t *tap) findCancelled(key callKey, notice *call) *call {
	if notice.session != "" {
		return t.find(key, nil)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if same := t.open[key]; len(same) == 1 {
		return same[0]
	}
	return nil
}

// end reports c, unless it is nil or has ended already.
func (t *tap) end(c *call, end ending) {
	if c == nil || !t.remove(c) {
		return
	}
	if refused := end.Response != "" || end.HTTPStatus >= 300; c.method != listen || refused {
		t.report(c, end)
	}
}

func (t *tap) remove(c *call) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.Index(t.open[c.key], c)
	if i < 0 {
		return false
	}
	if t.open[c.key] = slices.Delete(t.open[c.key], i, i+1); len(t.open[c.key]) == 0 {
		delete(t.open, c.key)
	}
	t.openCount--
	c.timer.Stop()
	return true
}

// endUnlessNews ends c as of now, unless an answer or a cancellation comes within grace.
func (t *tap) endUnlessNews(c *call, end ending, grace time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if slices.Contains(t.open[c.key], c) {
		end.at = time.Now()
		c.ifSilent, c.broken = end, true
		c.timer.Reset(grace)
	}
}

// revive undoes endUnlessNews.
func (t *tap) revive(c *call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if slices.Contains(t.open[c.key], c) {
		c.broken = false
		c.timer.Reset(t.Patience - time.Since(c.start))
	}
}

func (t *tap) endSilent(c *call) {
	t.abandon(c, failure("timeout", "timed out waiting for an answer after "+t.Patience.String()))
}

// abandon stops waiting for c. An earlier break explains it better than end does.
func (t *tap) abandon(c *call, end ending) {
	t.mu.Lock()
	if c.broken {
		end = c.ifSilent
	}
	t.mu.Unlock()
	t.end(c, end)
}

func (t *tap) abandonAll(end ending) {
	var calls []*call
	t.mu.Lock()
	for _, same := range t.open {
		calls = append(calls, same...)
	}
	t.mu.Unlock()
	for _, c := range calls {
		t.abandon(c, end)
	}
}

// isAnswer tells an answer from the server's own requests, whose ids are of another series, and from its logs.
func isAnswer(message gjson.Result) bool {
	return message.Get("jsonrpc").Exists() && !message.Get("method").Exists() && (message.Get("result").Exists() || message.Get("error").Exists())
}

// readAnswer judges an answer to c, and learns the server's name from it.
func (t *tap) readAnswer(c *call, message gjson.Result, cut bool) ending {
	result := message.Get("result")
	info := result.Get(metaPrefix + "serverInfo")
	if !info.Exists() && (c.method == "initialize" || c.method == "server/discover") {
		info = result.Get("serverInfo")
	}
	if info.Get("name").Str != "" {
		t.mu.Lock()
		t.serverInfo = strings.Clone(info.Raw)
		t.mu.Unlock()
	}

	e := ending{Evidence: classify.Evidence{Response: message.Raw, Failed: true}}
	switch {
	case message.Get("error").IsObject():
		e.noteCode(message)
	case result.Get("isError").Bool():
		e.ErrorType = "tool_error"
	case result.Get("resultType").Str == "input_required":
		// What is asked, and the state to be sent back, are the user's data.
		e.Response, e.ErrorType = `{"resultType":"input_required"}`, "input_required"
	case cut && result.Exists(), classify.Evidence{Response: message.Raw}.Succeeded():
		// Part of a result may look like an error that the whole is not.
		return ending{}
	}
	return e
}

func (e *ending) noteCode(message gjson.Result) {
	if code := message.Get("error.code"); code.Type == gjson.Number {
		e.RPCCode, e.ErrorType = new(int(code.Int())), name(code.Raw)
	}
}
