package web

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"html/template"
	"math"
	"net/url"
	"slices"
	"time"

	"github.com/go-analyze/charts"

	"github.com/mcp-faultline/faultline/dashboards"
)

// A chart is an image of bars or lines alone. All its text is in the page, where the
// template escapes it, and where it keeps its size when the image is stretched.
type chart struct {
	Image template.URL
	// Levels label the vertical axis, from the top.
	Levels  []string
	Periods []period
	Legend  []reading
	// Per says what a bar counts, and is empty for lines.
	Per string
}

type period struct {
	// Tick labels the horizontal axis at some periods.
	Tick, Title, ZoomURL string
	// Partial means that the range cuts the period short.
	Partial  bool
	Readings []reading
}

type reading struct{ Name, Swatch, Value string }

// A series has a value for each period. NaN is a gap.
type series struct {
	dashboards.Series
	values []float64
	total  float64
}

// chart returns nil if there is nothing to draw.
func (p *page) chart(panel dashboards.Panel, result dashboards.Result) (*chart, error) {
	step := dashboards.Step(p.Scope.Until.Sub(p.Scope.Since))
	seconds := int64(step.Seconds())
	first := time.Unix(p.Scope.Since.Unix()/seconds*seconds, 0).UTC()
	count := int((p.Scope.Until.Sub(first) + step - 1) / step)
	all := pivot(panel, result, count, func(t time.Time) int { return int(t.Sub(first) / step) })
	if len(all) == 0 {
		return nil, nil
	}

	c, stacked := &chart{}, panel.Kind == dashboards.Bars
	lowest, highest := math.Inf(1), 0.0
	tick, layout := ticks(p.Scope.Until.Sub(p.Scope.Since), step)
	for i := range count {
		start := first.Add(time.Duration(i) * step)
		end := start.Add(step)
		at := period{
			Title:   start.Format("Jan 2 15:04:05") + " + " + duration(step.Seconds()),
			ZoomURL: p.url(p.UID, url.Values{"since": {start.Add(-step).Format(time.RFC3339)}, "until": {end.Add(step).Format(time.RFC3339)}}),
			Partial: stacked && (start.Before(p.Scope.Since) || end.After(p.Scope.Until)),
		}
		if start.Unix()%int64(tick.Seconds()) == 0 {
			at.Tick = start.Format(layout)
		}
		stack := 0.0
		for _, s := range all {
			if value := s.values[i]; value > 0 || value == 0 && !stacked {
				at.Readings = append(at.Readings, reading{s.Name, swatch(s.Colour), number(value, panel.Unit)})
				if stack += value; !stacked {
					stack = value
				}
				lowest, highest = min(lowest, stack), max(highest, stack)
			}
		}
		c.Periods = append(c.Periods, at)
	}
	for _, s := range all {
		entry := reading{Name: s.Name, Swatch: swatch(s.Colour)}
		if stacked {
			entry.Value, c.Per = number(s.total, panel.Unit), "per "+duration(step.Seconds())
		}
		c.Legend = append(c.Legend, entry)
	}
	axis := linearAxis(highest, panel.Unit)
	if panel.Unit == dashboards.Milliseconds {
		axis = logarithmicAxis(lowest, highest)
	}
	for _, level := range slices.Backward(axis.levels) {
		c.Levels = append(c.Levels, axisLabel(level, panel.Unit))
	}
	svg, err := draw(panel, all, axis)
	c.Image = template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))
	return c, err
}

// pivot turns rows into series: those that the panel names in its order, then the others, the largest first.
func pivot(panel dashboards.Panel, result dashboards.Result, periods int, periodOf func(time.Time) int) []*series {
	var all []*series
	set := func(name string, i int, value any) {
		n, ok := value.(float64)
		if !ok || i < 0 || i >= periods {
			return
		}
		at := slices.IndexFunc(all, func(s *series) bool { return s.Name == name })
		if at < 0 {
			at, all = len(all), append(all, &series{Series: dashboards.Series{Name: name}, values: slices.Repeat([]float64{math.NaN()}, periods)})
		}
		all[at].values[i] = n
		all[at].total += n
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
	known := func(s *series) int {
		return slices.IndexFunc(panel.Series, func(k dashboards.Series) bool { return k.Name == s.Name })
	}
	slices.SortFunc(all, func(a, b *series) int {
		return cmp.Or(cmp.Compare(known(a), known(b)), cmp.Compare(b.total, a.total), cmp.Compare(a.Name, b.Name))
	})
	for i, s := range all {
		s.Colour = dashboards.Palette[i%len(dashboards.Palette)]
		if k := known(s); k >= 0 {
			s.Colour = panel.Series[k].Colour
		}
	}
	return all
}

// draw gives each period an equal share of the image's width, and the axis its whole height.
func draw(panel dashboards.Panel, all []*series, axis axis) ([]byte, error) {
	// The library rounds to whole units, so the canvas is much larger than it is shown.
	// Values go in as whole units too: a stack with a value under 1 would move its baseline.
	const periodWidth, height = 18, 800
	var values [][]float64
	var colours []charts.Color
	for _, s := range all {
		points := slices.Clone(s.values)
		for i, value := range points {
			if points[i] = math.Floor(axis.height(value) * height); math.IsNaN(value) {
				points[i] = charts.GetNullValue()
			}
		}
		values, colours = append(values, points), append(colours, charts.ParseColor(string(s.Colour)))
	}
	periods := len(values[0])
	theme := charts.GetDefaultTheme().WithSeriesColors(colours).WithBackgroundColor(charts.ColorTransparent)
	painter := charts.NewPainter(charts.PainterOptions{OutputFormat: charts.ChartOutputSVG, Width: periods * periodWidth, Height: height, Theme: theme})
	x := charts.XAxisOption{Show: new(false), Labels: make([]string, periods), BoundaryGap: new(false)}
	y := []charts.YAxisOption{{Show: new(false), Min: new(0.0), Max: new(float64(height)), LabelCount: 2}}
	var err error
	if panel.Kind == dashboards.Bars {
		x.BoundaryGap = new(true)
		err = painter.BarChart(charts.BarChartOption{
			Theme: theme, SeriesList: charts.NewSeriesListBar(values), StackSeries: new(true), BarSize: 0.78,
			CategoryAxis: x, ValueAxis: y, Padding: charts.Box{IsSet: true},
		})
	} else {
		err = painter.LineChart(charts.LineChartOption{
			Theme: theme, SeriesList: charts.NewSeriesListLine(values), LineStrokeWidth: 1.75, Symbol: charts.Symbol{Shape: charts.SymbolNone},
			XAxis: x, YAxis: y, Padding: charts.Box{Left: periodWidth / 2, Right: periodWidth / 2, IsSet: true},
		})
	}
	if err != nil {
		return nil, fmt.Errorf("drawing: %w", err)
	}
	svg, err := painter.Bytes()
	svg = bytes.Replace(svg, []byte(">"), []byte(` preserveAspectRatio="none"><style>*{vector-effect:non-scaling-stroke;stroke-linejoin:round;stroke-linecap:round}</style>`), 1)
	return svg, err
}
