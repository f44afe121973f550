package web

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/chart"
)

// maxMarks bounds the alerts that a period names.
const maxMarks = 5

// chart draws a result, and marks where alerts began. It returns nil if there is nothing to draw.
func (p *page) chart(panel dashboards.Panel, result dashboards.Result, episodes []alerts.Episode) *chart.Chart {
	step := dashboards.Step(p.Scope.Until.Sub(p.Scope.Since))
	seconds := int64(step.Seconds())
	first := time.Unix(p.Scope.Since.Unix()/seconds*seconds, 0).UTC()
	c := &chart.Chart{Title: panel.Title, Kind: panel.Kind, Unit: panel.Unit, Step: step}
	for start := first; start.Before(p.Scope.Until); start = start.Add(step) {
		end := start.Add(step)
		c.Periods = append(c.Periods, chart.Period{
			Start: start, URL: p.zoom(start.Add(-step), end.Add(step)),
			Partial: start.Before(p.Scope.Since) || end.After(p.Scope.Until),
		})
	}
	periodOf := func(t time.Time) int { return int(t.Sub(first) / step) }
	for _, e := range episodes {
		if i := periodOf(e.Started); !e.Started.Before(first) && i < len(c.Periods) && len(c.Periods[i].Events) < maxMarks {
			c.Periods[i].Events = append(c.Periods[i].Events, e.Name+": "+e.Summary)
		}
	}
	if c.Series = pivot(panel, result, len(c.Periods), periodOf); len(c.Series) == 0 {
		return nil
	}
	return c
}

// zoom leads to a part of the range. A part that reaches the present stays live.
func (p *page) zoom(since, until time.Time) string {
	changes := url.Values{"since": {since.Format(time.RFC3339)}, "until": nil}
	if until.Before(p.now) {
		changes.Set("until", until.Format(time.RFC3339))
	}
	return p.url(p.Path, changes)
}

// pivot turns rows into series: those that the panel names in its order, then the others, the largest first.
func pivot(panel dashboards.Panel, result dashboards.Result, periods int, periodOf func(time.Time) int) []chart.Series {
	var all []chart.Series
	set := func(name string, i int, value any) {
		n, ok := value.(float64)
		if !ok || i < 0 || i >= periods {
			return
		}
		at := slices.IndexFunc(all, func(s chart.Series) bool { return s.Name == name })
		if at < 0 {
			at, all = len(all), append(all, chart.Series{Series: dashboards.Series{Name: name}, Values: slices.Repeat([]float64{math.NaN()}, periods)})
		}
		all[at].Values[i] = n
	}
	for _, row := range result.Rows {
		i := periodOf(row[0].(time.Time))
		if panel.Kind == dashboards.Bars {
			set(row[1].(string), i, row[2])
			continue
		}
		for column := 1; column < len(row); column++ {
			set(result.Columns[column], i, row[column])
		}
	}
	known := func(s chart.Series) int {
		return slices.IndexFunc(panel.Series, func(k dashboards.Series) bool { return k.Name == s.Name })
	}
	slices.SortFunc(all, func(a, b chart.Series) int {
		return cmp.Or(cmp.Compare(known(a), known(b)), cmp.Compare(b.Total(), a.Total()), cmp.Compare(a.Name, b.Name))
	})
	for i, s := range all {
		all[i].Colour = dashboards.Palette[i%len(dashboards.Palette)]
		if k := known(s); k >= 0 {
			all[i].Colour = panel.Series[k].Colour
		}
	}
	return all
}
