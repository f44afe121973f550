package report

import (
	"cmp"
	"html/template"
	"math"
	"slices"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/chart"
	"github.com/mcp-faultline/faultline/internal/query"
)

type figure struct {
	Title string
	Chart interface{ HTML() (template.HTML, error) }
}

// dispositions are the series of every chart, in the order of counts and rates.
var dispositions = []dashboards.Series{dashboards.SeriesOf("retryable"), dashboards.SeriesOf("fatal"), dashboards.SeriesOf("unknown")}

func counts(s query.Summary) []float64 {
	return []float64{float64(s.Retryable), float64(s.Fatal), float64(s.Unknown)}
}

func rates(s query.Summary) []float64 {
	if s.FailureRate == nil || s.RetryableRate == nil || s.FatalRate == nil {
		return slices.Repeat([]float64{math.NaN()}, len(dispositions))
	}
	unknown := *s.FailureRate - *s.RetryableRate - *s.FatalRate
	if s.Unknown == 0 {
		unknown = 0 // Not what rounding left over.
	}
	return []float64{*s.RetryableRate, *s.FatalRate, max(0, unknown)}
}

func (w writer) figures() (figures []figure) {
	if w.Failures == 0 {
		return nil
	}
	if len(w.Timeline) > 1 {
		figures = append(figures, w.overTime("Failures per "+w.Interval, dashboards.Bars, dashboards.Count, counts))
		if w.FailureRate != nil && *w.FailureRate > 0 {
			title := "Failure rate"
			if w.BlindCalls > 0 {
				title += ", at least: cannot see tool errors"
			}
			figures = append(figures, w.overTime(title, dashboards.Lines, dashboards.Share, rates))
		}
	}
	figures = append(figures, w.byCause("The commonest causes", func(g Group) []float64 { return counts(g.Summary) }))
	if w.People.Callers > 1 {
		figures = append(figures, w.byCause("People affected, by cause", people))
	}
	return figures
}

func (w writer) overTime(title string, kind dashboards.Kind, unit dashboards.Unit, values func(query.Summary) []float64) figure {
	interval, _ := w.Period.slots()
	c := &chart.Chart{Title: title, Kind: kind, Unit: unit, Step: interval.width}
	for _, series := range dispositions {
		c.Series = append(c.Series, chart.Series{Series: series})
	}
	for _, slot := range w.Timeline {
		start := slot.Time.In(w.zone)
		partial := !interval.after(start.Add(-bucket)).Equal(start) || interval.after(start).After(w.Period.Until)
		c.Periods = append(c.Periods, chart.Period{Start: start, Partial: partial})
		for i, value := range values(slot.Summary) {
			c.Series[i].Values = append(c.Series[i].Values, value)
		}
	}
	return figure{title, c}
}

// people puts a cause's callers under its main disposition.
func people(g Group) []float64 {
	failures, callers := counts(g.Summary), make([]float64, len(dispositions))
	callers[slices.Index(failures, slices.Max(failures))] = float64(g.People.Callers)
	return callers
}

const chartedCauses = 8

func (w writer) byCause(title string, values func(Group) []float64) figure {
	var rows []chart.Row
	for _, g := range w.Causes {
		row := chart.Row{Name: g.Name}
		for i, value := range values(g) {
			row.Parts = append(row.Parts, chart.Part{Series: dispositions[i], Count: value})
		}
		if row.Total() > 0 {
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows, func(a, b chart.Row) int { return cmp.Compare(b.Total(), a.Total()) })
	return figure{title, &chart.Ranking{Rows: rows[:min(len(rows), chartedCauses)]}}
}
