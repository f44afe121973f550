// Package chart draws the charts of the pages and of the HTML report, and writes their numbers.
//
// A chart is HTML that needs Styles and nothing else: no script, no image and no style
// attribute. Only its shapes are SVG, so its text keeps its size at any width.
package chart

import (
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
)

// A Chart shows series over time.
type Chart struct {
	// Title is for those who cannot see it.
	Title string
	// Kind is Lines or Bars.
	Kind dashboards.Kind
	Unit dashboards.Unit
	// Step is the usual length of a period.
	Step    time.Duration
	Periods []Period
	Series  []Series
}

// A Period is one step of the horizontal axis.
type Period struct {
	// Start is in the zone that the reader wants.
	Start time.Time
	// URL, if not empty, is where a click leads.
	URL string
	// Partial means that the range cuts the period short. Its bar is drawn paler.
	Partial bool
	// Events, such as an alert's start, put a mark on the period.
	Events []string
}

// A Series has a value for each period. NaN is a gap.
type Series struct {
	dashboards.Series
	Values []float64
}

// Total sums the values.
func (s Series) Total() (total float64) {
	for _, value := range s.Values {
		if !math.IsNaN(value) {
			total += value
		}
	}
	return total
}

// Per says what one bar counts, and is empty for lines.
func (c *Chart) Per() string {
	if !c.stacked() {
		return ""
	}
	return "per " + duration(c.Step.Seconds())
}

func (c *Chart) stacked() bool { return c.Kind == dashboards.Bars }

// A drawing is a chart as its template takes it.
type drawing struct {
	Title, Class string
	// Levels label the vertical axis, from the top.
	Levels  []string
	Shapes  []shape
	Columns []column
	Legend  []reading
}

// A shape's path is in a box that is as wide as there are periods, and 100 high.
type shape struct{ Swatch, Path string }

type column struct {
	Period
	Tick, Title string
	Readings    []reading
}

type reading struct{ Name, Swatch, Value string }

// HTML draws the chart.
func (c *Chart) HTML() (template.HTML, error) {
	d, axis := drawing{Title: c.Title}, c.axis()
	if c.stacked() {
		d.Class, d.Shapes = "bars", c.bars(axis)
	} else {
		d.Class, d.Shapes = "lines", c.lines(axis)
	}
	for _, level := range slices.Backward(axis.levels) {
		d.Levels = append(d.Levels, axisLabel(level, c.Unit))
	}
	for i, tick := range ticks(c.Periods, c.Step) {
		at := column{Period: c.Periods[i], Tick: tick, Title: c.Periods[i].Start.Format("Jan 2 15:04:05") + " + " + duration(c.Step.Seconds())}
		at.Partial = at.Partial && c.stacked()
		for _, s := range c.Series {
			if value := s.Values[i]; value > 0 || value == 0 && !c.stacked() {
				at.Readings = append(at.Readings, reading{s.Name, Swatch(s.Colour), Number(value, c.Unit)})
			}
		}
		d.Columns = append(d.Columns, at)
	}
	for _, s := range c.Series {
		entry := reading{Name: s.Name, Swatch: Swatch(s.Colour)}
		if c.stacked() {
			entry.Value = Number(s.Total(), c.Unit)
		}
		d.Legend = append(d.Legend, entry)
	}
	return render("chart", d)
}

func (c *Chart) axis() axis {
	lowest, highest := math.Inf(1), 0.0
	for i := range c.Periods {
		stack := 0.0
		for _, s := range c.Series {
			if value := s.Values[i]; value > 0 {
				if stack += value; !c.stacked() {
					stack = value
				}
				lowest, highest = min(lowest, stack), max(highest, stack)
			}
		}
	}
	if c.Unit == dashboards.Milliseconds && highest > 0 {
		return logarithmicAxis(lowest, highest)
	}
	return linearAxis(highest, c.Unit)
}

func (c *Chart) bars(a axis) (shapes []shape) {
	stacks := make([]float64, len(c.Periods))
	for _, s := range c.Series {
		var path strings.Builder
		for i, value := range s.Values {
			if value > 0 {
				fmt.Fprintf(&path, "M%d.1 %.4gV%.4gh.8V%.4[2]gz", i, a.y(stacks[i]), a.y(stacks[i]+value))
				stacks[i] += value
			}
		}
		shapes = append(shapes, shape{Swatch(s.Colour), path.String()})
	}
	return shapes
}

func (c *Chart) lines(a axis) (shapes []shape) {
	for _, s := range c.Series {
		var path strings.Builder
		for i, value := range s.Values {
			switch {
			case math.IsNaN(value):
			case i == 0 || math.IsNaN(s.Values[i-1]):
				// The stroke of no length is a dot, so that a value between two gaps shows.
				fmt.Fprintf(&path, "M%d.5 %.4gh0", i, a.y(value))
			default:
				fmt.Fprintf(&path, "L%d.5 %.4g", i, a.y(value))
			}
		}
		shapes = append(shapes, shape{Swatch(s.Colour), path.String()})
	}
	return shapes
}
