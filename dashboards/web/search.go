package web

import (
	"context"
	"net/url"

	"github.com/mcp-faultline/faultline/internal/query"
)

type searchPage struct {
	*page
	Found part[query.Found]
	// IsWide is the search's. NewestURL is empty on the first page, and OlderURL on the last.
	IsWide              bool
	NewestURL, OlderURL string
}

func showSearch(ctx context.Context, p *page) (any, error) {
	p.Title, p.Description = "Search", "Find the failure that somebody is asking about."
	if err := p.choose(takes{filters: query.SearchFilters, others: []string{"q", "after"}}); err != nil {
		return nil, err
	}
	// A list that moves cannot be read, and a search of all that is kept is too costly to repeat.
	p.Live = false
	recent := p.Scope
	if week := recent.Until.AddDate(0, 0, -7); recent.Since.Before(week) {
		recent.Since = week
	}
	defer p.loadMenus(ctx, recent)()

	shown := &searchPage{page: p}
	search, err := query.ParseSearch(url.Values{"q": p.params["q"], "after": p.params["after"]}, p.now)
	if err != nil {
		p.mistake("q", err)
		return shown, nil
	}
	search.Scope = p.Scope
	shown.IsWide = search.IsWide()
	shown.Found = start(ctx, p.site, func(ctx context.Context) (query.Found, error) { return p.site.Searcher.Find(ctx, search) })()
	if p.params.Has("after") {
		shown.NewestURL = p.url(p.Path, nil)
	}
	if next := shown.Found.Value.Next; next != "" {
		shown.OlderURL = p.url(p.Path, url.Values{"after": {next}})
	}
	return shown, nil
}

// Query is what was typed into the search's field.
func (p *page) Query() string { return p.given.Get("q") }

// EverywhereURL is the same search without a range or a filter, and empty if it has neither.
func (s *searchPage) EverywhereURL() string {
	if s.Query() == "" || s.ClearURL() == "" && !s.params.Has("since") && !s.params.Has("until") {
		return ""
	}
	return searchPath + "?" + url.Values{"q": {s.Query()}}.Encode()
}
