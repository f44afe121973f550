package web

import (
	"context"
	"regexp"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
)

func (p *page) Firing() []alerts.Alert { return p.site.Firing() }

var ownPaths = regexp.MustCompile(`^https?://[^/?]+(?:/[^?]*)?(/(?:d|problems|runbooks)/[^/?]+(?:\?.*)?)$`)

// ownPath cuts an alert's link down to its path: behind a proxy, the server does not know the address that the viewer uses.
// It is empty for a link that is not to one of these pages.
func ownPath(link string) string {
	if match := ownPaths.FindStringSubmatch(link); match != nil {
		return match[1]
	}
	return ""
}

func (p *page) startHistory(ctx context.Context) func() part[[]alerts.Episode] {
	scope := p.Scope
	return start(ctx, p.site, func(ctx context.Context) ([]alerts.Episode, error) { return alerts.History(ctx, p.site.Conn, scope) })
}

type alertsPage struct {
	*page
	History part[[]alerts.Episode]
	Cut     *cut
}

func showAlerts(ctx context.Context, p *page) (any, error) {
	p.Title, p.Description = "Alerts", "What fired, when, and for how long."
	if err := p.choose(takes{since: "7d"}); err != nil {
		return nil, err
	}
	menus := p.loadMenus(ctx, p.Scope)
	shown := &alertsPage{page: p, History: p.startHistory(ctx)()}
	if menus(); len(shown.History.Value) == alerts.MaxHistory {
		shown.Cut = &cut{Shown: alerts.MaxHistory}
	}
	return shown, nil
}

// Lasted says for how long an alert fired, or has so far.
func (a *alertsPage) Lasted(e alerts.Episode) string {
	if e.Ended == nil {
		return roughly(a.now.Sub(e.Started))
	}
	return roughly(e.Ended.Sub(e.Started))
}
