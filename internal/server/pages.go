package server

import (
	"cmp"
	"net/http"
	"time"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/web"
)

// servePages serves the dashboards, and all that leads from them to one failure: for people, for programs and for agents.
func (s *Server) servePages(mux *http.ServeMux, firing func() []alerts.Alert) {
	web.Register(mux, web.Options{
		Conn: s.Store.Conn, Dashboards: s.options.Config.Dashboards(), Firing: firing,
		Now: time.Now, QueryTimeout: cmp.Or(s.options.PanelTimeout, 20*time.Second),
		IngestURL: s.IngestURL, IngestNeedsToken: len(s.options.IngestTokens) > 0,
		Searcher: s.searcher(), Trail: s.trail, Book: s.Book, TraceURL: s.options.TraceURL,
		ReadOnly: !s.options.writingIsOpen() && s.options.WriteToken == "",
	})
	s.serveFailures(mux)
	s.serveMCP(mux, firing)
}
