package web

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/query"
)

// A page is one request's view of a dashboard. Its exported names are for the templates.
type page struct {
	dashboards.Dashboard
	// Problem is what is wrong with the request.
	Problem string
	Scope   query.Scope
	// Views are the panels, which may still be loading.
	Views []*panelView
	// Welcome stands in for the panels until the first call has come.
	Welcome *welcome
	// Latest, if the range has no call, leads to the newest that there is.
	Latest *link

	site   *site
	params url.Values
	// names holds what each filter can be set to.
	names map[string][]string
	flush func()
}

type link struct {
	Text, URL string
	Current   bool
}

type welcome struct {
	IngestURL  string
	NeedsToken bool
}

// choose reads the parameters. An empty one, as forms send them, is as good as none.
func (p *page) choose(d dashboards.Dashboard, rawQuery string) error {
	p.Dashboard = d
	given, err := query.ParseParameters(rawQuery, slices.Concat(query.ScopeParameters, d.Filters)...)
	if err != nil {
		return err
	}
	params := url.Values{}
	for name := range given {
		for _, value := range given[name] {
			if value != "" {
				params.Add(name, value)
			}
		}
	}
	now := p.site.Now().UTC()
	if p.Scope, err = query.ParseScope(params, now); err != nil {
		return err
	}
	// The views end where DateTime does, and a week before the start must not be before 1970.
	if p.Scope.Until = cmp.Or(p.Scope.Until, now); p.Scope.Since.Year() < 1971 || p.Scope.Until.Year() > 2100 {
		return errors.New("the range must lie between 1971 and 2100")
	}
	p.Scope.Since, p.Scope.Until = p.Scope.Since.UTC().Truncate(time.Second), p.Scope.Until.UTC().Truncate(time.Second)
	if !p.Scope.Since.Before(p.Scope.Until) {
		return errors.New("since must be before until, which is now unless you give it")
	}
	for _, filter := range slices.Concat(query.Filters, d.Filters) {
		p.Scope.Names[filter] = nil
		for _, value := range params[filter] {
			p.Scope.Names[filter] = append(p.Scope.Names[filter], strings.TrimPrefix(value, dashboards.Unnamed))
		}
	}
	p.params = params
	return nil
}

// load starts the panels' queries, and waits only for what the top of the page needs.
func (p *page) load(ctx context.Context, host string) {
	names := p.site.start(ctx, p.namesSQL())
	selection := dashboards.Select(p.Scope)
	for _, panel := range p.Panels {
		p.Views = append(p.Views, &panelView{Panel: panel, page: p, wait: p.site.start(ctx, selection.Expand(panel.SQL))})
	}
	// If these queries fail the page only lacks some comforts, and the panels say what is wrong.
	result, err := names()
	if err != nil {
		return
	}
	p.names = map[string][]string{}
	for i, filter := range p.menuFilters() {
		p.names[filter] = result.Rows[0][i+1].([]string)
	}
	if result.Rows[0][0] != 0.0 {
		return
	}
	result, err = p.site.start(ctx, "SELECT count(), max(last_seen) FROM sources(since = toDateTime(86400), until = now() + 86400, step = 0)")()
	if err != nil {
		return
	}
	if result.Rows[0][0] == 0.0 {
		p.Views, p.Welcome = nil, &welcome{reachable(p.site.IngestURL, host), p.site.IngestNeedsToken}
		return
	}
	newest := result.Rows[0][1].(time.Time).UTC()
	end := newest.Truncate(time.Minute).Add(time.Minute)
	p.Latest = &link{Text: newest.Format(time.DateTime), URL: p.url(p.UID, url.Values{"since": {end.Add(-time.Hour).Format(time.RFC3339)}, "until": {end.Format(time.RFC3339)}})}
}

// reachable names a listener on every interface by the host that the viewer used.
func reachable(listener, viewersHost string) string {
	u, err := url.Parse(listener)
	if err != nil || listener == "" {
		return "http://INGEST-HOST:4318"
	}
	if net.ParseIP(u.Hostname()).IsUnspecified() {
		u.Host = net.JoinHostPort((&url.URL{Host: viewersHost}).Hostname(), u.Port())
	}
	return u.String()
}

// url is that of a dashboard with this page's range and filters, some of them changed.
func (p *page) url(uid string, changes url.Values) string {
	params := url.Values{}
	maps.Copy(params, p.params)
	// A problem narrows one list, and would only confuse the next.
	params.Del(dashboards.ProblemFilter)
	if uid != p.UID {
		for _, filter := range p.Filters {
			params.Del(filter)
		}
	}
	maps.Copy(params, changes)
	return strings.TrimSuffix("/d/"+uid+"?"+params.Encode(), "?")
}

func (p *page) Tabs() []link {
	var tabs []link
	for _, d := range p.site.Dashboards {
		tabs = append(tabs, link{d.Title, p.url(d.UID, nil), d.UID == p.UID})
	}
	return tabs
}

func (p *page) Alerts() []alerts.Alert { return p.site.Firing() }

// Live reports whether the range ends now, so that the page is worth refreshing.
func (p *page) Live() bool { return p.Problem == "" && !p.params.Has("until") }

// Flush sends what has been written, before the page waits for a panel.
func (p *page) Flush() string {
	p.flush()
	return ""
}
