package web

import (
	"maps"
	"slices"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/chart"
	"github.com/mcp-faultline/faultline/internal/query"
)

// retries is what became of a problem's failures.
type retries struct {
	query.Advice
	Ranking *chart.Ranking
	// Unjudged says why some could not be judged, and WastedCalls how many retries were in vain.
	Unjudged    []string
	WastedCalls float64
	// Offer is nil unless the retries contradict the disposition.
	Offer *button
}

// Retries has a nil value if the range has no failure.
func (p *problemPage) Retries() part[*retries] {
	advice := p.Advice()
	if len(advice.Value) == 0 {
		return part[*retries]{Err: advice.Err}
	}
	a := advice.Value[0]
	r := &retries{Advice: a, Ranking: &chart.Ranking{Whole: float64(a.Failures)}, WastedCalls: float64(a.Wasted.Repeated + a.Wasted.Early)}
	add := func(name, outcome string, n int64) {
		if n > 0 {
			part := chart.Part{Series: dashboards.Series{Colour: dashboards.SeriesOf(outcome).Colour}, Count: float64(n)}
			r.Ranking.Rows = append(r.Ranking.Rows, chart.Row{Name: name, Parts: []chart.Part{part}})
		}
	}
	add("Recovered by a retry", "recovered", a.Outcomes.Recovered)
	add("Retried, and gave up", "gave_up", a.Outcomes.GaveUp)
	add("Not retried", "not_retried", a.Outcomes.NotRetried)
	add("Cannot be told", "unjudged", a.Outcomes.Unjudged)
	for _, reason := range slices.Sorted(maps.Keys(a.UnjudgedReasons)) {
		r.Unjudged = append(r.Unjudged, query.Reasons[reason])
	}
	if c := p.Corrections(); a.Correction != nil && c.Err == nil && !c.Value.ReadOnly && c.Value.Change().Disposition != a.Correction.Disposition {
		r.Offer = new(c.Value.setting("Correct it to "+string(a.Correction.Disposition), a.Correction.Category, a.Correction.Disposition, a.Finding))
	}
	return part[*retries]{Value: r}
}
