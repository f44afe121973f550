package report

import (
	"bytes"
	_ "embed"
	"html/template"
	"math"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/go-analyze/charts"

	"github.com/mcp-faultline/faultline/internal/summary"
)

//go:embed report.html
var pageSource string

var page = template.Must(template.New("report").Parse(pageSource))

type figure struct {
	Title string
	SVG   template.HTML
}

type tile struct{ Label, Value, Note string }

func (w writer) html(b *bytes.Buffer) error {
	figures, err := w.figures()
	if err != nil {
		return err
	}
	return page.Execute(b, struct {
		document
		Tiles   []tile
		Figures []figure
	}{w.document(), w.tiles(), figures})
}

func (w writer) tiles() []tile {
	tiles := []tile{
		{Label: "Calls", Value: number(w.Calls)},
		{Label: "Failures", Value: number(w.Failures)},
		{Label: "Failure rate", Value: rate(w.FailureRate, w.Visibility), Note: Group{Summary: w.Summary, Visibility: w.Visibility}.note()},
		{Label: "People affected", Value: w.People.headcount()},
		{Label: "Cause unknown", Value: optionalPercent(w.UnknownShare), Note: "of failures"},
	}
	if w.People.Callers == 0 && w.Failures > 0 {
		tiles[3].Note = "callers not known"
	}
	if p := w.Previous; p != nil {
		tiles[0].Note, tiles[1].Note = number(p.Calls)+" before", number(p.Failures)+" before"
		if tiles[2].Note == "" {
			tiles[2].Note = rate(p.FailureRate, p.Visibility) + " before"
		}
	}
	return tiles
}

var (
	dispositions = []string{"retryable", "fatal", "unknown"}
	axisFont     = charts.FontStyle{FontSize: 9}
	theme        = charts.MakeTheme(charts.ThemeOption{
		SeriesColors:    []charts.Color{charts.ColorFromHex("#e8a013"), charts.ColorFromHex("#e5484d"), charts.ColorFromHex("#7c8798")},
		BackgroundColor: charts.ColorWhite, TextColor: charts.ColorFromHex("#44546f"),
		AxisStrokeColor: charts.ColorFromHex("#b3b9c4"), AxisSplitLineColor: charts.ColorFromHex("#ebedf0"),
	})
)

// figures draws only numbers and times. No name or message goes into an SVG.
func (w writer) figures() (figures []figure, err error) {
	if w.Failures == 0 {
		return nil, nil
	}
	layout := map[string]string{"5 seconds": "15:04:05", "hour": "Jan 2 15:04", "day": "Jan 2", "week": "Jan 2", "month": "Jan 2006", "year": "2006"}[w.Interval]
	if layout == "" {
		layout = "15:04"
	}
	times := charts.CategoryAxisOption{LabelFontStyle: axisFont, LabelCount: min(len(w.Timeline), 5), BoundaryGap: new(true)}
	counts, rates := make([][]float64, 3), make([][]float64, 3)
	for _, slot := range w.Timeline {
		times.Labels = append(times.Labels, slot.Time.In(w.zone).Format(layout))
		for i, n := range []int64{slot.Retryable, slot.Fatal, slot.Unknown} {
			counts[i], rates[i] = append(counts[i], float64(n)), append(rates[i], ratesOf(slot.Summary)[i])
		}
	}
	legend := charts.LegendOption{SeriesNames: dispositions, FontStyle: axisFont, Offset: charts.OffsetRight, Padding: charts.NewBox(0, 0, 0, 10)}
	values := func(unit string) []charts.ValueAxisOption {
		format := func(value float64) string { return humanize.Commaf(math.Round(value*1000)/1000) + unit }
		return []charts.ValueAxisOption{{Min: new(0.0), LabelFontStyle: axisFont, PreferNiceIntervals: new(true), ValueFormatter: format}}
	}
	draw := func(title string, chart func(*charts.Painter) error) error {
		painter := charts.NewPainter(charts.PainterOptions{OutputFormat: charts.ChartOutputSVG, Width: 520, Height: 250, Theme: theme})
		if err := chart(painter); err != nil {
			return err
		}
		svg, err := painter.Bytes()
		figures = append(figures, figure{title, template.HTML(svg)})
		return err
	}

	bars := charts.NewBarChartOptionWithData(counts)
	bars.Theme, bars.Padding, bars.Legend, bars.StackSeries = theme, charts.NewBoxEqual(8), legend, new(true)
	bars.CategoryAxis, bars.ValueAxis = times, values("")
	if err := draw("Failures per "+w.Interval, func(p *charts.Painter) error { return p.BarChart(bars) }); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(w.Timeline, func(s Slot) bool { return s.FailureRate != nil && *s.FailureRate > 0 }) {
		return figures, nil
	}
	lines := charts.NewLineChartOptionWithData(rates)
	lines.Theme, lines.Padding, lines.Legend = theme, charts.NewBoxEqual(8), legend
	lines.XAxis, lines.YAxis = times, values("%")
	title := "Failure rate"
	if w.BlindCalls > 0 {
		title += ", at least: cannot see tool errors"
	}
	err = draw(title, func(p *charts.Painter) error { return p.LineChart(lines) })
	return figures, err
}

// ratesOf returns a percentage for each of dispositions, or gaps.
func ratesOf(s summary.Summary) []float64 {
	if s.FailureRate == nil || s.RetryableRate == nil || s.FatalRate == nil {
		return slices.Repeat([]float64{charts.GetNullValue()}, 3)
	}
	return []float64{100 * *s.RetryableRate, 100 * *s.FatalRate, 100 * max(0, *s.FailureRate-*s.RetryableRate-*s.FatalRate)}
}
