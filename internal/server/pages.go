package server

import (
	"net/http"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
)

// servePages serves the dashboards.
func (s *Server) servePages(*http.ServeMux, func() []alerts.Alert) error { return nil }
