package server

import (
	"net/http"
	"time"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/web"
)

// servePages serves the dashboards.
func (s *Server) servePages(mux *http.ServeMux, firing func() []alerts.Alert) {
	web.Register(mux, web.Options{
		Conn: s.Store.Conn, Dashboards: s.options.Config.Dashboards(), Firing: firing,
		Now: time.Now, QueryTimeout: 10 * time.Second,
		IngestURL: s.IngestURL, IngestNeedsToken: len(s.options.IngestTokens) > 0,
	})
}
