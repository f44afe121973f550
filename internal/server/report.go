package server

import (
	"net/http"
	"net/url"
	"time"

	"github.com/mcp-faultline/faultline/internal/report"
)

// serveReport serves what faultline report asks for.
func (s *Server) serveReport(mux *http.ServeMux) {
	mux.HandleFunc("GET "+report.Path, withParameters(report.Parameters, func(w http.ResponseWriter, r *http.Request, params url.Values) {
		request, err := report.ParseRequest(params, time.Now())
		if err != nil {
			refuse(w, badRequest(err))
			return
		}
		if request.Book, err = s.Book(r.Context()); err != nil {
			refuse(w, err)
			return
		}
		result, err := report.Build(r.Context(), s.Store, request)
		if err != nil {
			refuse(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = result.Write(w, "json")
	}))
}
