package server

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/mcpserver"
	"github.com/mcp-faultline/faultline/internal/report"
)

func (s *Server) serveMCP(mux *http.ServeMux, firing func() []alerts.Alert) {
	mux.Handle("/mcp", mcpserver.Handler(mcpserver.Options{
		Searcher: s.searcher(), Book: s.Book, Trail: s.trail, Firing: firing, Report: s.briefReport, ReportBy: report.Dimensions,
	}))
}

// briefReport is a report without the parts that grow with the period or the fleet.
func (s *Server) briefReport(ctx context.Context, params url.Values) (any, error) {
	request, err := report.ParseRequest(params, time.Now())
	if err != nil {
		return nil, err
	}
	r, err := report.Build(ctx, s.Store, request)
	if err != nil {
		return nil, err
	}
	// These hide the report's own fields of the same names.
	return struct {
		*report.Report
		Interval    string          `json:"interval,omitempty"`
		Timeline    []report.Slot   `json:"timeline,omitempty"`
		Sources     []report.Source `json:"sources"`
		SourceCount int             `json:"source_count"`
	}{Report: r, Sources: r.Sources[:min(len(r.Sources), request.Top)], SourceCount: len(r.Sources)}, nil
}
