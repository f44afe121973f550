package server

import (
	"net/http"
	"time"

	"github.com/mcp-faultline/faultline/internal/report"
)

// serveReport serves what faultline report asks for.
func (s *Server) serveReport(mux *http.ServeMux) {
	mux.HandleFunc("GET "+report.Path, func(w http.ResponseWriter, r *http.Request) {
		request, err := report.ParseRequest(r.URL.Query(), time.Now())
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		result, err := report.Build(r.Context(), s.Store, request)
		if err != nil {
			http.Error(w, "ClickHouse: "+err.Error(), http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = result.Write(w, "json")
	})
}
