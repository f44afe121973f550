package ingest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"google.golang.org/protobuf/proto"

	"github.com/mcp-faultline/faultline/internal/guard"
)

// The media types of OTLP.
const (
	ProtobufType = "application/x-protobuf"
	JSONType     = "application/json"
)

// ResultType, in an Accept header, asks for a Result in place of OTLP's terser answer.
const ResultType = "application/vnd.faultline.result+json"

// Handler serves OTLP/HTTP and /v1/events to senders that the gate lets in.
func (r *Receiver) Handler(gate guard.Gate) http.Handler {
	mux := http.NewServeMux()
	handle := func(path string, serve func(exchange) error) {
		mux.HandleFunc("POST "+path, func(w http.ResponseWriter, request *http.Request) {
			x := exchange{Receiver: r, w: w, request: request}
			x.mediaType, _, _ = mime.ParseMediaType(request.Header.Get("Content-Type"))
			if err := x.serve(gate, serve); err != nil {
				x.refuse(err)
			}
		})
	}
	handle("/v1/traces", func(x exchange) error { return x.export(TracesProtobuf, TracesJSON, "rejectedSpans") })
	handle("/v1/logs", func(x exchange) error { return x.export(LogsProtobuf, LogsJSON, "rejectedLogRecords") })
	handle("/v1/events", exchange.events)
	handle("/v1/dead-letters/replay", func(x exchange) error {
		replayed, err := r.Queue.ReplayDeadLetters(x.request.Context())
		if err == nil {
			x.answerJSON(http.StatusOK, map[string]int{"replayed": replayed})
		}
		return err
	})
	// Accepted, so that an exporter pointed here for every signal logs no errors.
	handle("/v1/metrics", func(x exchange) error {
		r.Metrics.Dropped.Add("metrics_request", 1)
		x.answerExport(Result{}, "")
		return nil
	})
	// An exporter that is given a whole URL posts to it as it is, and rarely shows what came back.
	handle("/", func(x exchange) error {
		return &Refusal{UnknownPath, fmt.Errorf("nothing is served at %.60q; post spans to /v1/traces, log records to /v1/logs, and events to /v1/events", x.request.URL.Path)}
	})
	return gate.RefuseBrowsers(mux)
}

// An exchange is one HTTP request and its answer.
type exchange struct {
	*Receiver
	w                 http.ResponseWriter
	request           *http.Request
	mediaType, sender string
	body              []byte
}

var bodies = sync.Pool{New: func() any { return new([]byte) }}

func (x exchange) serve(gate guard.Gate, serve func(exchange) error) error {
	var ok bool
	if x.sender, ok = gate.Admit(x.request.Header.Get("Authorization")); !ok {
		x.w.Header().Set("WWW-Authenticate", "Bearer")
		return errUnauthorized
	}
	if !x.requests.TryAcquire(1) {
		return errBusy
	}
	defer x.requests.Release(1)
	buffer := bodies.Get().(*[]byte)
	var held int64
	var err error
	x.body, err = x.readBody((*buffer)[:0], &held)
	defer func() {
		x.heldBytes.Release(held)
		if cap(x.body) <= 2<<20 {
			*buffer = x.body
			bodies.Put(buffer)
		}
	}()
	if err != nil {
		return err
	}
	return serve(x)
}

var errUnauthorized = &Refusal{Unauthorized, errors.New("an ingest token is needed, as the header Authorization: Bearer TOKEN")}

// readBody takes memory from the budget as the body grows, so that neither a lying
// Content-Length nor a compression bomb can hold more than it has been granted.
func (x exchange) readBody(body []byte, held *int64) ([]byte, error) {
	if x.request.ContentLength > MaxBodyBytes {
		return body, errTooLarge
	}
	source := io.LimitReader(x.request.Body, MaxBodyBytes+1)
	switch encoding := strings.ToLower(x.request.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
	case "gzip":
		unzipped, err := gzip.NewReader(source)
		if err != nil {
			return body, &Refusal{Undecodable, fmt.Errorf("the body is not gzip: %w", err)}
		}
		source = unzipped
	default:
		return body, &Refusal{Unsupported, fmt.Errorf("the content encoding %.40q is not supported; use gzip or none", encoding)}
	}
	for {
		if len(body) == int(*held) {
			more := min(max(*held, 32<<10), MaxBodyBytes+1-*held)
			if more == 0 {
				return body, errTooLarge
			}
			if !x.heldBytes.TryAcquire(more) {
				return body, errBusy
			}
			if *held += more; cap(body) < int(*held) {
				body = append(make([]byte, 0, *held), body...)
			}
		}
		n, err := source.Read(body[len(body):*held])
		body = body[:len(body)+n]
		switch _, network := errors.AsType[net.Error](err); {
		case len(body) > MaxBodyBytes:
			return body, errTooLarge
		case errors.Is(err, io.EOF):
			return body, nil
		case network:
			return body, &Refusal{Busy, fmt.Errorf("reading the body: %w", err)}
		case err != nil:
			return body, &Refusal{Undecodable, fmt.Errorf("reading the body: %w", err)}
		}
	}
}

func (x exchange) export(protobuf, text Format, rejectedKey string) error {
	format, ok := map[string]Format{ProtobufType: protobuf, JSONType: text}[x.mediaType]
	if !ok {
		return &Refusal{Unsupported, fmt.Errorf("the content type is %.60q; want %s or %s", x.mediaType, ProtobufType, JSONType)}
	}
	result, err := x.Accept(x.request.Context(), Request{format, x.body, x.sender})
	if err == nil {
		x.answerExport(result, rejectedKey)
	}
	return err
}

func (x exchange) answerExport(result Result, rejectedKey string) {
	switch {
	case x.request.Header.Get("Accept") == ResultType:
		x.answerJSON(http.StatusOK, result)
	case x.mediaType == ProtobufType:
		x.answer(http.StatusOK, ProtobufType, exportResponse(result))
	case result.Rejected == 0:
		x.answerJSON(http.StatusOK, struct{}{})
	default:
		partial := map[string]string{rejectedKey: strconv.Itoa(result.Rejected), "errorMessage": result.Message()}
		x.answerJSON(http.StatusOK, map[string]any{"partialSuccess": partial})
	}
}

// events answers 400 only if nothing was kept, so that a sender who retries on
// an error does not repeat the good events.
func (x exchange) events() error {
	result, err := x.Accept(x.request.Context(), Request{Events, x.body, x.sender})
	if err != nil {
		return err
	}
	code := http.StatusOK
	if result.Rejected > 0 && result.Accepted+result.Unread == 0 {
		code = http.StatusBadRequest
	}
	x.answerJSON(code, result)
	return nil
}

func (x exchange) refuse(err error) {
	code, answer := x.Receiver.refuse(err)
	if code == http.StatusServiceUnavailable {
		x.w.Header().Set("Retry-After", strconv.Itoa(int(retryDelay.Seconds())))
	}
	if x.mediaType == ProtobufType {
		body, _ := proto.Marshal(answer.Proto()) // An empty body is still a valid status.
		x.answer(code, ProtobufType, body)
		return
	}
	x.answerJSON(code, map[string]any{"code": int(answer.Code()), "message": answer.Message()})
}

func (x exchange) answerJSON(code int, value any) {
	body, _ := json.Marshal(value) // Only text and numbers.
	mediaType := JSONType
	if _, ok := value.(Result); ok && x.request.Header.Get("Accept") == ResultType {
		mediaType = ResultType
	}
	x.answer(code, mediaType, append(body, '\n'))
}

func (x exchange) answer(code int, mediaType string, body []byte) {
	x.w.Header().Set("Content-Type", mediaType)
	x.w.WriteHeader(code)
	_, _ = x.w.Write(body)
}
