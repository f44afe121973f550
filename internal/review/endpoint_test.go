package review_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/internal/review"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

// An endpoint stands in for a model's server, and keeps what it was sent.
type endpoint struct {
	*httptest.Server
	mu       sync.Mutex
	requests []string
	serve    func(w http.ResponseWriter, request string)
}

func newEndpoint(t *testing.T, serve func(w http.ResponseWriter, request string)) *endpoint {
	e := &endpoint{serve: serve}
	e.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer the-key" {
			t.Errorf("a request to %s with %v", r.URL, r.Header)
		}
		e.mu.Lock()
		e.requests = append(e.requests, string(body))
		serve := e.serve
		e.mu.Unlock()
		serve(w, string(body))
	}))
	t.Cleanup(e.Close)
	return e
}

func (e *endpoint) sent() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.requests)
}

func (e *endpoint) become(serve func(http.ResponseWriter, string)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.serve = serve
}

func (e *endpoint) options() review.Options {
	return review.Options{URL: e.URL + "/v1", Model: "stand-in", APIKey: "the-key", DailyLimit: 100, Timeout: time.Minute}
}

func says(content string) func(http.ResponseWriter, string) {
	return func(w http.ResponseWriter, _ string) {
		type object = map[string]any
		_ = json.NewEncoder(w).Encode(object{"choices": []object{{"message": object{"role": "assistant", "content": content}}}})
	}
}

func refuses(status int, body string) func(http.ResponseWriter, string) {
	return func(w http.ResponseWriter, _ string) { http.Error(w, body, status) }
}

var saysBusy = says(`{"category": "busy", "reason": "It is <b>locked</b>."}`)
