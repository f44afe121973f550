package report

import (
	"fmt"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
)

func (r *Report) listAlerts(episodes []alerts.Episode, top int) {
	r.AlertCount, r.Alerts = len(episodes), episodes[:min(len(episodes), top)]
}

func (w writer) alerts() section {
	s := section{Title: "Alerts", Columns: columns("Started", "Ended", "Alert", "Summary")}
	if w.AlertCount > len(w.Alerts) {
		s.Remark = say(fmt.Sprintf("The latest %d of %d.", len(w.Alerts), w.AlertCount))
		if w.AlertCount == alerts.MaxHistory {
			s.Remark = say(fmt.Sprintf("The latest %d of at least %d.", len(w.Alerts), w.AlertCount))
		}
	}
	const layout = "Jan 2 15:04"
	for _, e := range w.Alerts {
		ended := "still firing"
		if e.Ended != nil {
			ended = e.Ended.In(w.zone).Format(layout)
		}
		s.add(e.Started.In(w.zone).Format(layout), ended, e.Name, foreign(e.Summary))
	}
	return s
}
