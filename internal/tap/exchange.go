package tap

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/otel/propagation"

	"github.com/mcp-faultline/faultline/classify"
)

const (
	// readAhead is how much of a request is read before it is passed on, so that
	// a call has its name even if the server never reads it.
	readAhead = 256 << 10
	// cancelGrace is how long a client that hung up has to say why.
	cancelGrace = 2 * time.Second
	// resumeGrace is how long a client has to take up a broken stream.
	resumeGrace = time.Minute
)

// markHeaders tell that a retry is safe, or that a payment was offered.
var markHeaders = [...]string{"idempotency-key", "x-idempotency-key", "x-payment", "payment-signature"}

// A stream is the calls that wait on one response, and on the responses that resume it.
type stream struct {
	*caller
	calls []*call
}

// An exchange watches one HTTP request and its response.
type exchange struct {
	*Proxy
	request *http.Request
	start   time.Time
	release func() bool

	// The transport may still be sending the request while the response is read.
	sendMu      sync.Mutex
	sent        outliner
	sentTo      io.Writer
	finishSent  func() bool
	sawMessages bool

	// streamMu guards stream and notice, which both directions use.
	streamMu sync.Mutex
	stream
	notice *call

	response       *http.Response
	isStream       bool
	body           head
	finishReceived func() bool
	lastEvent      string
	// unaddressed is an error that names no request, and so is for all of them.
	unaddressed string
	sawEnd      bool
	err         error
}

func (p *Proxy) newExchange(r *http.Request) *exchange {
	from := &caller{version: name(r.Header.Get("Mcp-Protocol-Version")), parent: parentIn(propagation.HeaderCarrier(r.Header))}
	if id := r.Header.Get("Mcp-Session-Id"); id != "" {
		from.session, from.secrets = digest(id), []string{id}
	}
	from.scope, from.header = from.session, p.Identity.headersIn(r.Header)
	return &exchange{Proxy: p, request: r, start: time.Now(), stream: stream{caller: from}}
}

// watchRequest reads out, the request as it goes upstream.
func (x *exchange) watchRequest(out *http.Request) {
	if out.Method != http.MethodPost || out.Body == nil {
		return
	}
	credentials, cookies := credentialsIn(out, x.header), out.Cookies()
	// A cookie may or may not be a credential, and a 401 is excused only where none was sent.
	if len(credentials) > 0 || len(cookies) == 0 {
		x.credentialSent = new(len(credentials) > 0)
	}
	for _, cookie := range cookies {
		if namesSecret(cookie.Name) || len(cookie.Value) >= keyLike {
			credentials = append(credentials, cookie.Value)
		}
	}
	x.secrets = append(x.secrets, credentials...)
	if x.session == "" {
		x.scope = digest(fmt.Sprint(slices.Sorted(slices.Values(credentials)), out.UserAgent()))
	}
	for _, name := range markHeaders {
		if out.Header.Get(name) != "" {
			x.marks = append(x.marks, name)
		}
	}

	x.sent.found = x.sawRequest
	x.sentTo, x.finishSent = decoding(out.Header.Get("Content-Encoding"), &x.sent)
	body := &watched{ReadCloser: out.Body, see: func(p []byte, err error) {
		x.sendMu.Lock()
		defer x.sendMu.Unlock()
		if _, _ = x.sentTo.Write(p); err != nil {
			x.stopReadingRequest()
		}
	}}
	start, _ := io.ReadAll(io.LimitReader(body, readAhead)) // The body repeats its error.
	if !errors.Is(body.err, io.EOF) {
		out.Body = io.NopCloser(io.MultiReader(bytes.NewReader(start), body))
		return
	}
	// This lets the transport try another connection, where one was dead before any of it was sent.
	out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(start)), nil }
	out.Body, _ = out.GetBody()
}

// stopReadingRequest needs sendMu.
func (x *exchange) stopReadingRequest() {
	if x.finishSent != nil {
		x.finishSent()
	}
	x.sentTo, x.finishSent = io.Discard, nil
}

func (x *exchange) sawRequest(outline string, cut bool) {
	c, opened := x.fromClient(x.caller, gjson.Parse(outline), cut, x.start)
	x.streamMu.Lock()
	defer x.streamMu.Unlock()
	x.sawMessages = x.sawMessages || c != nil || gjson.Get(outline, "jsonrpc").Exists()
	if opened {
		x.calls = append(x.calls, c)
	} else if c != nil && strings.HasPrefix(c.method, "notifications/") {
		x.notice = c
	}
}

// isEndless reports a stream that no shutdown should wait for.
func (x *exchange) isEndless() bool {
	x.streamMu.Lock()
	defer x.streamMu.Unlock()
	return x.request.Method == http.MethodGet || len(x.calls) == 1 && x.calls[0].method == listen
}

func (x *exchange) watchResponse(response *http.Response) {
	x.response = response
	resumes := x.request.Method == http.MethodGet && x.request.Header.Get("Last-Event-Id") != ""
	if x.request.Method != http.MethodPost && !resumes || response.StatusCode == http.StatusSwitchingProtocols {
		return
	}
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	var plain io.Writer = &x.body
	if x.isStream = mediaType == "text/event-stream" && response.StatusCode < 300; x.isStream {
		plain = &events{data: outliner{found: x.sawAnswer}, sawID: x.sawEvent}
		if resumes {
			x.sawEvent(x.request.Header.Get("Last-Event-Id"))
		}
	} else if response.StatusCode < 300 {
		plain = io.MultiWriter(&x.body, &outliner{found: x.sawAnswer})
	}
	var received io.Writer
	received, x.finishReceived = decoding(response.Header.Get("Content-Encoding"), plain)
	response.Body = &watched{ReadCloser: response.Body, see: func(p []byte, err error) {
		_, _ = received.Write(p)
		if x.sawEnd = errors.Is(err, io.EOF); err != nil && !x.sawEnd {
			x.noteError(err)
		}
	}}
}

// noteError keeps an error of the upstream's. One that follows the client's leaving is not.
func (x *exchange) noteError(err error) {
	if x.request.Context().Err() == nil {
		x.err = err
	}
}

// sawEvent takes over the calls of a stream that broke at this event. The client
// may have missed the last few events, and then they come by again here.
func (x *exchange) sawEvent(id string) {
	x.lastEvent = id
	if x.request.Method != http.MethodGet {
		return
	}
	if found, ok := x.resumable.LoadAndDelete(callKey{x.session, id}); ok {
		broken := found.(*stream)
		x.caller, x.calls = broken.caller, append(x.calls, broken.calls...)
		for _, c := range broken.calls {
			x.revive(c)
		}
	}
}

func (x *exchange) sawAnswer(outline string, cut bool) {
	message := gjson.Parse(outline)
	if !isAnswer(message) {
		return
	}
	sender := x.caller
	if x.request.Method == http.MethodGet && x.session != "" {
		sender = nil // The client may resume before the tap has seen the break.
	}
	c := x.find(keyOf(x.scope, message.Get("id")), sender)
	if c == nil {
		if message.Get("error").IsObject() {
			x.unaddressed = outline
		}
		return
	}
	if session := x.response.Header.Get("Mcp-Session-Id"); session != "" && c.method == "initialize" {
		x.clients.Add(digest(session), c.client)
	}
	x.end(c, x.withResponse(x.readAnswer(c, message, cut)))
}

func (x *exchange) withResponse(end ending) ending {
	if end.HTTPStatus = x.response.StatusCode; end.Failed {
		end.Headers = map[string]string{}
		for name, values := range x.response.Header {
			end.Headers[strings.ToLower(name)] = strings.Join(values, ", ")
		}
	}
	return end
}

// finish accounts for every call that the response did not answer.
func (x *exchange) finish() {
	if x.release != nil {
		x.release()
	}
	x.sendMu.Lock()
	x.stopReadingRequest()
	x.sendMu.Unlock()
	readable := x.finishReceived == nil || x.finishReceived()
	x.calls = slices.DeleteFunc(x.calls, func(c *call) bool { return x.find(c.key, c.caller) == nil })

	status := 0
	if x.response != nil {
		status = x.response.StatusCode
	}
	if status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect {
		// The client sends the call again, and it would count twice.
		for _, c := range x.calls {
			x.remove(c)
			x.outbox.lose(errors.New("the server redirects them; give --upstream the URL that it redirects to"))
		}
		return
	}
	if refused := status >= 300 || status == 0 && x.err != nil; refused && len(x.calls) == 0 {
		if c := x.otherRequest(); c != nil {
			end, _ := x.whyUnanswered(status, readable)
			x.report(c, end)
		}
	}
	if len(x.calls) == 0 {
		return
	}
	end, grace := x.whyUnanswered(status, readable)
	if grace == resumeGrace {
		key, broken := callKey{x.session, x.lastEvent}, &stream{x.caller, x.calls}
		resumable := &x.resumable
		resumable.Store(key, broken)
		time.AfterFunc(grace, func() { resumable.CompareAndDelete(key, broken) })
	}
	for _, c := range x.calls {
		if grace == 0 {
			x.end(c, end)
		} else {
			x.endUnlessNews(c, end, grace)
		}
	}
}

// whyUnanswered also says how long to wait for news that would change it.
func (x *exchange) whyUnanswered(status int, readable bool) (end ending, grace time.Duration) {
	// From 2026-07-28 no stream is resumed.
	if x.lastEvent != "" && x.version < "2026-07-28" {
		grace = resumeGrace
	}
	switch {
	case status >= 300:
		end = failure(strconv.Itoa(status), "")
		if end.Response = x.body.String(); isAnswer(gjson.Parse(end.Response)) {
			end.noteCode(gjson.Parse(end.Response))
		}
		return x.withResponse(end), 0
	case x.unaddressed != "":
		end.Failed, end.Response = true, x.unaddressed
		end.noteCode(gjson.Parse(end.Response))
		return x.withResponse(end), 0
	case x.err != nil && status == 0:
		return failure("", x.err.Error()), 0
	case x.err != nil:
		return failure("connection_lost", "the server's connection closed before the answer: "+x.err.Error()), grace
	case !x.sawEnd:
		// A client that times out looks the same as one that cancels by hanging up. Only its word excuses it.
		return clientLeft, max(grace, cancelGrace)
	case !readable || status == http.StatusAccepted:
		// With a 202, the transport of 2024-11-05 answers on a stream of its own.
		return x.withResponse(ending{unread: true}), 0
	case x.isStream:
		return streamEnded, grace
	}
	// Only a body that is plainly an error, such as a page of HTML, is no result gone astray.
	if e := (classify.Evidence{HTTPStatus: status, Response: x.body.String()}); !e.Succeeded() {
		e.Failed = true
		return x.withResponse(ending{Evidence: e}), 0
	}
	return x.withResponse(notAnAnswer), 0
}

// otherRequest describes a refused POST that opened no call: a notification, or
// a request that was malformed, or refused before its end. It is nil if that was not MCP.
func (x *exchange) otherRequest() *call {
	if x.notice != nil || x.sawMessages || x.request.Method != http.MethodPost {
		return x.notice
	}
	c := x.newCall(x.caller, gjson.ParseBytes(x.sent.out), x.start)
	if c.method = cmp.Or(c.method, name(x.request.Header.Get("Mcp-Method"))); c.method == "tools/call" {
		c.subject = cmp.Or(c.subject, name(x.request.Header.Get("Mcp-Name")))
	}
	if c.method == "" && !x.isEndpoint(x.request.URL.Path) {
		return nil
	}
	return c
}

// watched shows each piece of a body to see, before its reader has it. Its first error is its last.
type watched struct {
	io.ReadCloser
	see func(p []byte, err error)
	err error
}

func (w *watched) Read(p []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.ReadCloser.Read(p)
		w.see(p[:n], w.err)
	}
	return n, w.err
}
