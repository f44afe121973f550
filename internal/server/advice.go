package server

import (
	"cmp"
	"net/http"
	"net/url"
	"time"

	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/internal/report"
)

var adviceParameters = append([]string{"problem", "top"}, query.ScopeParameters...)

// advice looks back a week by default, so that one outage does not decide it.
func (s *Server) advice(r *http.Request, params url.Values) (any, error) {
	if params.Get("since") == "" {
		params.Set("since", "7d")
	}
	scope, err := query.ParseScope(params, time.Now().UTC())
	top, topErr := report.ParseTop(params, 1000)
	if err := cmp.Or(err, topErr); err != nil {
		return nil, badRequest(err)
	}
	list, err := query.Advise(r.Context(), s.Store.Conn, scope, top, params["problem"]...)
	return map[string]any{"advice": list}, err
}
