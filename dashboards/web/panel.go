package web

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/chart"
)

type panelView struct {
	dashboards.Panel
	page *page
	wait func() (dashboards.Result, error)
}

// content is a loaded panel. Without an error, figures, rows or a chart, it is empty.
type content struct {
	dashboards.Panel
	Err     error
	Figures []cell
	Heads   []cell
	Rows    [][]cell
	Chart   *chart.Chart
}

type cell struct {
	dashboards.Column
	Text, URL string
	// Class says how to set the text, and Swatch is the class of its colour.
	Class, Swatch string
}

// Load waits for the panel's query. It returns nil for a notice with nothing to say.
func (v *panelView) Load() *content {
	c := &content{Panel: v.Panel}
	result, err := v.wait()
	switch {
	case err != nil:
		c.Err = err
	case len(result.Rows) == 0 && v.Kind == dashboards.Notice:
		return nil
	case v.Kind.IsChart():
		c.Chart = v.page.chart(v.Panel, result)
	case v.Kind == dashboards.Tiles:
		c.Figures = v.cells(result.Rows[0])
	default:
		for _, column := range v.Columns {
			c.Heads = append(c.Heads, cell{Text: column.Name, Class: classOf(column.Unit)})
		}
		for _, row := range result.Rows {
			c.Rows = append(c.Rows, v.cells(row))
		}
	}
	return c
}

func (c *content) IsNotice() bool { return c.Kind == dashboards.Notice && c.Err == nil }

func (v *panelView) cells(row []any) []cell {
	cells := make([]cell, len(v.Columns))
	for i, column := range v.Columns {
		c := cell{Column: column, Class: classOf(column.Unit), Swatch: chart.Swatch(column.Colour)}
		switch value := row[i].(type) {
		case float64:
			c.Text = chart.Number(value, column.Unit)
		case time.Time:
			c.Text = value.UTC().Format("Jan 2 15:04:05")
		case string:
			c.Text = value
			if column.Unit == dashboards.Term {
				c.Swatch = chart.TermSwatch(value)
			}
		}
		if c.Text == "" || row[i] == 0.0 {
			c.Class += " faint"
		}
		switch {
		case column.Unit == dashboards.Name:
			c.Text = cmp.Or(c.Text, "(none)")
		case column.Unit != dashboards.Caveat:
			c.Text = cmp.Or(c.Text, "–")
		}
		if column.Link != nil {
			c.URL = v.follow(column.Link, row)
		}
		cells[i] = c
	}
	return cells
}

func (v *panelView) follow(l *dashboards.Link, row []any) string {
	changes := url.Values{}
	for _, filter := range l.Sets {
		i := slices.IndexFunc(v.Columns, func(c dashboards.Column) bool { return c.Name == dashboards.Label(filter) })
		changes.Set(filter, optionFor(row[i].(string)).Value)
	}
	return strings.TrimSuffix(v.page.url(l.Dashboard, changes)+"#"+l.Panel, "#")
}

var classes = map[dashboards.Unit]string{
	dashboards.Name: "name", dashboards.Term: "term", dashboards.Prose: "prose", dashboards.Message: "message",
	dashboards.Caveat: "caveat", dashboards.ID: "id", dashboards.Time: "time",
}

func classOf(u dashboards.Unit) string { return cmp.Or(classes[u], "number") }
