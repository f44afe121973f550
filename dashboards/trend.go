package dashboards

import "github.com/mcp-faultline/faultline/internal/query"

// Trend is the chart on a problem's page. It tells versions apart where there are several, to show whether a deploy is to blame.
func Trend(p *query.Problem) Panel {
	panel := Panel{ID: "trend", Title: "Over time", Kind: Bars, Width: 24, Unit: Count, Empty: "It did not happen in this range.", Series: dispositions}
	series := "disposition"
	if p.By["version"].Count > 1 {
		series, panel.Title, panel.Series = "version", "Over time, by the server's version", []Series{others}
	}
	panel.SQL = stackedLargest(series, `sum(weight)`, `{failures} AND `+p.Condition())
	return panel
}
