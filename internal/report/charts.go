package report

import (
	"cmp"
	"html/template"
	"math"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/go-analyze/charts"

	"github.com/mcp-faultline/faultline/internal/query"
)

// A figure holds only numbers, times and causes. No name or message goes into an SVG.
type figure struct {
	Title string
	SVG   template.HTML
}

var (
	axisFont = charts.FontStyle{FontSize: 9}
	padding  = charts.NewBoxEqual(8)
	legend   = charts.LegendOption{
		SeriesNames: []string{"retryable", "fatal", "unknown"}, FontStyle: axisFont, Offset: charts.OffsetRight, Padding: charts.NewBox(0, 0, 0, 10),
	}
	theme = charts.MakeTheme(charts.ThemeOption{
		SeriesColors:    []charts.Color{charts.ColorFromHex("#e8a013"), charts.ColorFromHex("#e5484d"), charts.ColorFromHex("#7c8798")},
		BackgroundColor: charts.ColorWhite, TextColor: charts.ColorFromHex("#44546f"),
		AxisStrokeColor: charts.ColorFromHex("#b3b9c4"), AxisSplitLineColor: charts.ColorFromHex("#ebedf0"),
	})
	timeLayouts = map[string]string{"5 seconds": "15:04:05", "hour": "Mon 15:04", "day": "Jan 2", "week": "Jan 2", "month": "Jan 2006", "year": "2006"}
)

const chartedCauses = 8

func (w writer) figures() (figures []figure, err error) {
	if w.Failures == 0 {
		return nil, nil
	}
	draw := func(title string, chart func(*charts.Painter) error) {
		painter := charts.NewPainter(charts.PainterOptions{OutputFormat: charts.ChartOutputSVG, Width: 520, Height: 250, Theme: theme})
		drawErr := chart(painter)
		svg, encodeErr := painter.Bytes()
		figures, err = append(figures, figure{title, template.HTML(svg)}), cmp.Or(err, drawErr, encodeErr)
	}
	if len(w.Timeline) > 1 {
		times := charts.CategoryAxisOption{LabelFontStyle: axisFont, LabelCount: min(len(w.Timeline), 4), BoundaryGap: new(true)}
		var slots []query.Summary
		for _, slot := range w.Timeline {
			times.Labels, slots = append(times.Labels, slot.Time.In(w.zone).Format(cmp.Or(timeLayouts[w.Interval], "15:04"))), append(slots, slot.Summary)
		}
		draw("Failures per "+w.Interval, func(p *charts.Painter) error { return p.BarChart(failureBars(slots, times)) })
		if w.FailureRate != nil && *w.FailureRate > 0 {
			title := "Failure rate"
			if w.BlindCalls > 0 {
				title += ", at least: cannot see tool errors"
			}
			draw(title, func(p *charts.Painter) error { return p.LineChart(rateLines(slots, times)) })
		}
	}
	draw("The commonest causes", func(p *charts.Painter) error { return p.BarChart(causeBars(w.Causes)) })
	if w.People.Callers > 1 {
		draw("People affected, by cause", func(p *charts.Painter) error { return p.BarChart(causeBars(asPeople(w.Causes))) })
	}
	return figures, err
}

func failureBars(bars []query.Summary, labels charts.CategoryAxisOption) charts.BarChartOption {
	series, most := make([][]float64, 3), 0.0
	for _, s := range bars {
		for i, n := range []int64{s.Retryable, s.Fatal, s.Unknown} {
			series[i] = append(series[i], float64(n))
		}
		most = max(most, float64(s.Failures))
	}
	o := charts.NewBarChartOptionWithData(series)
	o.Theme, o.Padding, o.Legend, o.StackSeries, o.CategoryAxis, o.ValueAxis = theme, padding, legend, new(true), labels, valueAxis(most, 1, "")
	return o
}

func causeBars(causes []Group) charts.BarChartOption {
	causes = slices.DeleteFunc(slices.Clone(causes), func(g Group) bool { return g.Failures == 0 })
	slices.SortStableFunc(causes, func(a, b Group) int { return cmp.Compare(b.Failures, a.Failures) })
	var bars []query.Summary
	labels := charts.CategoryAxisOption{LabelFontStyle: axisFont, LabelCount: min(len(causes), chartedCauses)}
	// The first bar is drawn at the bottom.
	for _, g := range slices.Backward(causes[:labels.LabelCount]) {
		bars, labels.Labels = append(bars, g.Summary), append(labels.Labels, g.Name)
	}
	o := failureBars(bars, labels)
	o.Horizontal, o.BarSize = true, min(0.7, 0.15*float64(len(bars)))
	return o
}

// asPeople puts each cause's callers in place of its failures, under its main disposition.
func asPeople(causes []Group) (groups []Group) {
	for _, g := range causes {
		s := query.Summary{Failures: g.People.Callers}
		switch max(g.Retryable, g.Fatal, g.Unknown) {
		case g.Retryable:
			s.Retryable = s.Failures
		case g.Fatal:
			s.Fatal = s.Failures
		default:
			s.Unknown = s.Failures
		}
		groups = append(groups, Group{Key: g.Key, Summary: s})
	}
	return groups
}

func rateLines(slots []query.Summary, times charts.CategoryAxisOption) charts.LineChartOption {
	series, most := make([][]float64, 3), 0.0
	for _, s := range slots {
		percents := slices.Repeat([]float64{charts.GetNullValue()}, 3)
		if s.FailureRate != nil && s.RetryableRate != nil && s.FatalRate != nil {
			percents = []float64{100 * *s.RetryableRate, 100 * *s.FatalRate, 100 * max(0, *s.FailureRate-*s.RetryableRate-*s.FatalRate)}
			most = max(most, slices.Max(percents))
		}
		for i, percent := range percents {
			series[i] = append(series[i], percent)
		}
	}
	o := charts.NewLineChartOptionWithData(series)
	o.Theme, o.Padding, o.Legend, o.XAxis, o.YAxis = theme, padding, legend, times, valueAxis(most, 0.001, "%")
	return o
}

// valueAxis reaches most in round steps. The library's own would mark half a failure, or 110%.
func valueAxis(most, finest float64, unit string) []charts.ValueAxisOption {
	step := finest
	for i := 0; most > 5*step; i++ {
		step *= []float64{2, 2.5, 2}[i%3]
	}
	steps := max(1, math.Ceil(most/step))
	return []charts.ValueAxisOption{{
		Min: new(0.0), Max: new(steps * step), LabelCount: int(steps) + 1, LabelFontStyle: axisFont,
		ValueFormatter: func(value float64) string { return humanize.Commaf(math.Round(value*1000)/1000) + unit },
	}}
}
