package web

import (
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/chart"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/query"
)

type problemPage struct {
	*page
	*query.Problem
	Trend *panelView
	// These wait for their queries, so that the top of the page need not.
	Example func() *failurePage
	Recent  func() part[query.Found]
	Advice  func() part[[]query.Advice]
	Book    func() part[*correction.Book]
}

const recentFailures = 10

func showProblem(ctx context.Context, p *page) (any, error) {
	if err := p.choose(takes{}); err != nil {
		return nil, err
	}
	id := p.request.PathValue("id")
	found := start(ctx, p.site, func(ctx context.Context) (*query.Problem, error) {
		return query.ProblemByID(ctx, p.site.Conn, id, p.Scope)
	})()
	if found.Err != nil {
		return nil, notFound(found.Err, "problem")
	}
	problem := found.Value
	p.Title, p.Scope.Method = headline(problem.Latest), problem.Method
	// The server keeps other servers' alerts off the chart.
	p.Scope = p.Scope.With("server", problem.Latest.Server)
	if p.Scope.Since.IsZero() {
		// A little of the time before shows how it began.
		p.Scope.Since = p.Scope.Until.Add(-max(p.Scope.Until.Sub(problem.FirstSeen)*21/20, time.Hour)).Truncate(time.Second)
	}
	search := query.Search{Scope: p.Scope.With("problem", id), Limit: recentFailures}
	return &problemPage{
		page: p, Problem: problem,
		Book:  start(ctx, p.site, p.site.Book),
		Trend: p.startPanels(ctx, dashboards.Trend(problem))[0],
		Advice: start(ctx, p.site, func(ctx context.Context) ([]query.Advice, error) {
			return query.Advise(ctx, p.site.Conn, p.Scope, 1, id)
		}),
		Example: p.follow(ctx, problem.Latest),
		Recent:  start(ctx, p.site, func(ctx context.Context) (query.Found, error) { return p.site.Searcher.Find(ctx, search) }),
	}, nil
}

// Tiles are the figures at the top.
func (p *problemPage) Tiles() []cell {
	tile := func(name, text, note string) cell {
		return cell{Column: dashboards.Column{Name: name, Note: note}, Text: text}
	}
	count := func(n uint64) string { return chart.Number(float64(n), dashboards.Count) }
	tiles := []cell{
		tile("Failures", chart.Number(p.Failures, dashboards.Count), "in this range"),
		tile("Callers affected", count(p.People.Callers), "users or sessions seen"),
		tile("Tenants", count(p.People.Tenants), "named by its failures"),
		tile("First seen", p.Ago(p.FirstSeen), stamp(p.FirstSeen)+", of all that is kept"),
		tile("Last seen", p.Ago(p.LastSeen), stamp(p.LastSeen)),
	}
	if p.IsBenign() {
		tiles[0].Name = "Benign calls"
	}
	if p.People.Anonymous > 0 && p.People.Callers == 0 {
		tiles[1].Text, tiles[1].Note = "–", "no failure names its caller"
	} else if p.People.Anonymous > 0 {
		tiles[1].Text, tiles[1].Note = "≥"+tiles[1].Text, "some failures name no caller"
	}
	if p.People.Tenants == 0 && p.Failures > 0 {
		tiles[2].Text, tiles[2].Note = "–", "no failure names its tenant"
	}
	return tiles
}

// SearchURL lists the failures that the page counts.
func (p *problemPage) SearchURL() string { return p.search(nil) }

func (p *problemPage) search(users []string) string {
	changes := url.Values{"problem": {p.ID}, "user": users}
	if p.Method != "" {
		changes.Set("method", p.Method)
	}
	return p.url(searchPath, changes)
}

// A facet shows how a problem's failures are spread over the values of one column.
type facet struct {
	ID, Title string
	Ranking   *chart.Ranking
	// More counts the values that are not shown.
	More int
}

func (p *problemPage) Facets() (facets []facet) {
	for _, column := range query.ProblemFacets {
		by := p.By[column]
		isNamed := slices.ContainsFunc(by.Top, func(v query.FacetValue) bool { return v.Name != "" })
		if !isNamed || column == "message" || column == "category" && by.Count == 1 {
			continue
		}
		f := facet{column, dashboards.Label(column), &chart.Ranking{Whole: p.Failures}, int(by.Count) - len(by.Top)}
		for _, v := range by.Top {
			row := chart.Row{Name: optionFor(v.Name).Text, Parts: []chart.Part{{Series: dashboards.Series{Colour: dashboards.Palette[0]}, Count: v.Failures}}}
			if column == "caller" && v.Name != "" {
				row.URL = p.search([]string{v.Name})
			} else if slices.Contains(query.Filters, column) {
				row.URL = p.url(p.Path, url.Values{column: {optionFor(v.Name).Value}})
			}
			if column == "version" {
				row.Note = "from " + v.FirstSeen.UTC().Format("Jan 2 15:04")
			}
			f.Ranking.Rows = append(f.Ranking.Rows, row)
		}
		facets = append(facets, f)
	}
	return facets
}

// Corrections returns the problem's, for the form and the buttons.
func (p *problemPage) Corrections() part[corrected] {
	if book := p.Book(); book.Err != nil {
		return part[corrected]{Err: book.Err}
	}
	return part[corrected]{Value: p.correctionsOf(p.Book().Value, p.Latest)}
}
