package web

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/chart"
)

type panelView struct {
	dashboards.Panel
	page *page
	// rows is how many a table may show, and 0 if its query has no limit.
	rows   int
	result func() part[dashboards.Result]
	alerts func() part[[]alerts.Episode]
}

// content is a loaded panel. Without an error, figures, rows or a chart, it is empty.
type content struct {
	dashboards.Panel
	Err     error
	Figures []cell
	Heads   []cell
	Rows    [][]cell
	Cut     *cut
	Chart   *chart.Chart
	// ClearURL is the page's.
	ClearURL string
}

type cell struct {
	dashboards.Column
	Text, URL string
	// Class says how to set the text, and Swatch is the class of its colour.
	Class, Swatch string
	// Below are the cells that stand under this one.
	Below []cell
}

func (p *page) startPanels(ctx context.Context, panels ...dashboards.Panel) (views []*panelView) {
	selection := dashboards.Select(p.Scope)
	var history func() part[[]alerts.Episode]
	if slices.ContainsFunc(panels, func(panel dashboards.Panel) bool { return panel.Kind.IsChart() }) {
		history = p.startHistory(ctx)
	}
	for _, panel := range panels {
		v, sql := &panelView{Panel: panel, page: p, alerts: history}, panel.SQL
		if limit := panel.Limit(); limit > 0 && panel.Kind != dashboards.Tiles && !panel.Kind.IsChart() {
			// One row more tells whether the list is cut.
			v.rows = p.rowsOf(panel.ID, limit)
			sql = panel.SQLWithLimit(v.rows + 1)
		}
		v.result = p.site.query(ctx, selection.Expand(sql))
		views = append(views, v)
	}
	return views
}

// Load waits for the panel's query. It returns nil for a notice with nothing to say.
func (v *panelView) Load() *content {
	c := &content{Panel: v.Panel, Err: v.result().Err, ClearURL: v.page.ClearURL()}
	switch result := v.result().Value; {
	case c.Err != nil:
	case len(result.Rows) == 0 && v.Kind == dashboards.Notice:
		return nil
	case v.Kind.IsChart():
		c.Chart = v.page.chart(v.Panel, result, v.alerts().Value)
	case v.Kind == dashboards.Tiles:
		c.Figures = v.cells(result.Rows[0])
	case len(result.Rows) > 0:
		v.tabulate(c, result.Rows)
	}
	return c
}

func (c *content) IsNotice() bool { return c.Kind == dashboards.Notice && c.Err == nil }

func (v *panelView) tabulate(c *content, rows [][]any) {
	if v.rows > 0 && len(rows) > v.rows {
		rows, c.Cut = rows[:v.rows], v.page.cut(v.ID, v.rows, 0)
	}
	if all, _ := rows[0][len(rows[0])-1].(float64); v.WholeList != "" && int(all) > len(rows) {
		c.Cut = &cut{len(rows), int(all), v.page.sameRange(v.WholeList, url.Values{dashboards.CauseFilter: v.page.params[dashboards.CauseFilter]})}
	}
	for _, column := range v.Columns {
		switch {
		case column.Hidden:
		case !column.Under:
			c.Heads = append(c.Heads, cell{Text: column.Name, Class: classOf(column.Unit)})
		case column.Unit == dashboards.Name || column.Unit == dashboards.ID:
			c.Heads[len(c.Heads)-1].Text += " and " + strings.ToLower(column.Name)
		}
	}
	for _, row := range rows {
		c.Rows = append(c.Rows, v.cells(row))
	}
}

func (v *panelView) cells(row []any) (cells []cell) {
	for i, column := range v.Columns {
		switch c := v.cell(column, row[i], row); {
		case column.Hidden, column.Under && row[i] == "":
		case column.Under:
			cells[len(cells)-1].Below = append(cells[len(cells)-1].Below, c)
		default:
			cells = append(cells, c)
		}
	}
	return cells
}

func (v *panelView) cell(column dashboards.Column, value any, row []any) cell {
	c := cell{Column: column, Class: classOf(column.Unit), Swatch: chart.Swatch(column.Colour)}
	switch value := value.(type) {
	case float64:
		c.Text = chart.Number(value, column.Unit)
	case time.Time:
		c.Text = stamp(value)
	case string:
		c.Text = value
		if column.Unit == dashboards.Term {
			c.Swatch = chart.TermSwatch(value)
		}
	}
	if c.Text == "" || value == 0.0 {
		c.Class += " faint"
	}
	switch column.Unit {
	case dashboards.Name:
		c.Text = cmp.Or(c.Text, "(none)")
	case dashboards.Message:
		c.Text = messageOr(c.Text)
	case dashboards.Caveat:
	default:
		c.Text = cmp.Or(c.Text, "–")
	}
	if column.Link != nil {
		c.URL = v.follow(column.Link, row)
	}
	return c
}

func (v *panelView) follow(l *dashboards.Link, row []any) string {
	valueOf := func(name string) string {
		return row[slices.IndexFunc(v.Columns, func(c dashboards.Column) bool { return c.Name == name })].(string)
	}
	switch l.Page {
	case dashboards.ProblemPage:
		return v.page.ProblemURL(valueOf(l.Key))
	case dashboards.FailurePage:
		return l.Page + valueOf(l.Key)
	}
	changes := url.Values{}
	for _, filter := range l.Sets {
		changes.Set(filter, optionFor(valueOf(dashboards.Label(filter))).Value)
	}
	return strings.TrimSuffix(v.page.url(dashboardPath(l.Dashboard), changes)+"#"+l.Panel, "#")
}

var classes = map[dashboards.Unit]string{
	dashboards.Name: "name", dashboards.Term: "term", dashboards.Prose: "prose", dashboards.Message: "message",
	dashboards.Caveat: "caveat", dashboards.ID: "id", dashboards.Time: "time",
}

func classOf(u dashboards.Unit) string { return cmp.Or(classes[u], "number") }
