package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
)

type dashboardPage struct {
	*page
	// Views are the panels, which may still be loading.
	Views []*panelView
	// Welcome stands in for the panels until the first call has come.
	Welcome *welcome
	// Latest, if the range has no call, leads to the newest that there is.
	Latest *link
}

type welcome struct {
	IngestURL  string
	NeedsToken bool
}

func dashboardPath(uid string) string { return "/d/" + uid }

func showDashboard(ctx context.Context, p *page) (any, error) {
	uid := p.request.PathValue("uid")
	i := slices.IndexFunc(p.site.Dashboards, func(d dashboards.Dashboard) bool { return d.UID == uid || uid == "" })
	if i < 0 {
		return nil, refusal{errors.New("there is no such dashboard"), http.StatusNotFound}
	}
	p.Path = dashboardPath(p.site.Dashboards[i].UID)
	return showPanels(ctx, p, p.site.Dashboards[i])
}

func showProblems(ctx context.Context, p *page) (any, error) {
	return showPanels(ctx, p, dashboards.Problems())
}

// showPanels starts the panels' queries, and waits only for what the top of the page needs.
func showPanels(ctx context.Context, p *page, d dashboards.Dashboard) (any, error) {
	p.Title, p.Description = d.Title, d.Description
	if err := p.choose(takes{since: "1h", filters: d.Filters, others: []string{wholeParameter}}); err != nil {
		return nil, err
	}
	menus := p.loadMenus(ctx, p.Scope)
	shown := &dashboardPage{page: p, Views: p.startPanels(ctx, d.Panels...)}
	if isEmpty := menus(); isEmpty {
		shown.findCalls(ctx)
	}
	return shown, nil
}

// findCalls looks beyond a range that has none. If it fails, the panels say what is wrong.
func (d *dashboardPage) findCalls(ctx context.Context) {
	found := d.site.query(ctx, "SELECT count(), max(last_seen) FROM sources(since = toDateTime(86400), until = now() + 86400, step = 0)")()
	if found.Err != nil {
		return
	}
	if found.Value.Rows[0][0] == 0.0 {
		d.Views, d.Welcome = nil, &welcome{reachable(d.site.IngestURL, d.request.Host), d.site.IngestNeedsToken}
		return
	}
	newest := found.Value.Rows[0][1].(time.Time).UTC()
	end := newest.Truncate(time.Minute).Add(time.Minute)
	d.Latest = &link{Text: newest.Format(time.DateTime), URL: d.zoom(end.Add(-time.Hour), end)}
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
