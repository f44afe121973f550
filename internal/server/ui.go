package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/queue"
)

// uiHandler serves probes and metrics in every role, and the data in the UI role.
func (s *Server) uiHandler() (http.Handler, error) {
	gate := s.options.readingGate()
	private := http.NewServeMux()
	private.Handle("GET /metrics", s.Metrics.Handler)
	private.HandleFunc("GET /api/v1/dead-letters", withParameters(nil, s.deadLetters))
	if s.options.Roles.UI {
		private.HandleFunc("GET /api/v1/summary", api(query.ScopeParameters, s.summary))
		private.HandleFunc("GET /api/v1/advice", api(adviceParameters, s.advice))
		s.serveReport(private)
		s.serveCorrections(private)
		private.Handle("POST "+ErasurePath, s.writing(api(nil, s.erasure)))
		firing, err := s.startAlerts(private)
		if err != nil {
			return nil, err
		}
		s.servePages(private, firing)
	}

	mux := http.NewServeMux()
	mux.Handle("/", gate.Require(limitReaders(private)))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		err := s.Ready(r.Context())
		switch _, trusted := gate.Admit(r.Header.Get("Authorization")); {
		case err == nil:
			fmt.Fprintln(w, "ready")
		case trusted:
			http.Error(w, "not ready: "+err.Error(), http.StatusServiceUnavailable)
		default:
			http.Error(w, "not ready", http.StatusServiceUnavailable)
		}
	})
	return gate.RefuseBrowsers(mux), nil
}

func (s *Server) summary(r *http.Request, params url.Values) (any, error) {
	scope, err := query.ParseScope(params, time.Now().UTC())
	if err != nil {
		return nil, badRequest(err)
	}
	return query.SummarizeAll(r.Context(), s.Store.Conn, scope)
}

// deadLetters writes one letter a line.
func (s *Server) deadLetters(w http.ResponseWriter, r *http.Request, _ url.Values) {
	w.Header().Set("Content-Type", "application/jsonl")
	lines, started := json.NewEncoder(w), false
	err := s.Queue.DeadLetters(r.Context(), func(letter queue.DeadLetter) error {
		started = true
		return lines.Encode(letter)
	})
	if err != nil && started {
		panic(http.ErrAbortHandler) // A list cut short must not look whole.
	}
	if err != nil {
		http.Error(w, "NATS: "+err.Error(), http.StatusServiceUnavailable)
	}
}
