package web

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/internal/query"
)

// A page is what every page has: its frame, and the range and the filters that the request chose.
// Its exported names are for the templates.
type page struct {
	Path, Title, Description string
	// Fault, if not empty, says why there is nothing to show.
	Fault string
	// Mistakes holds what is wrong with a field. The page is shown as if it had not been given.
	Mistakes map[string]string
	// Scope's Since is zero for all that is kept.
	Scope query.Scope
	// Live means that the page is worth refreshing.
	Live bool

	site    *site
	request *http.Request
	now     time.Time
	flush   func()
	takes   takes
	// given is as the request had it, and params is without the mistakes.
	given, params url.Values
	// names holds what each filter that has a menu can be set to.
	names map[string][]string
}

// takes says which parameters a page reads, beyond those of a scope.
type takes struct {
	// since is the default, and empty for all that is kept.
	since           string
	filters, others []string
}

type link struct {
	Text, URL string
	Current   bool
}

// choose reads the parameters. An empty one, as forms send them, is as good as none.
func (p *page) choose(t takes) (err error) {
	p.takes, p.Mistakes = t, map[string]string{}
	if p.given, err = query.ParseParameters(p.request.URL.RawQuery, slices.Concat(query.ScopeParameters, t.filters, t.others)...); err == nil {
		err = query.Once(p.given, "since", "until", "method")
	}
	if err != nil {
		return refusal{err, http.StatusBadRequest}
	}
	for name, values := range p.given {
		if p.given[name] = slices.DeleteFunc(values, func(value string) bool { return value == "" }); len(p.given[name]) == 0 {
			delete(p.given, name)
		}
	}
	p.params = maps.Clone(p.given)
	for _, field := range []string{"since", "until"} {
		if _, err := query.ParseTime(cmp.Or(p.params.Get(field), "now"), p.now); err != nil {
			p.mistake(field, err)
		}
	}
	if err := p.chooseRange(); err != nil {
		p.mistake(map[bool]string{true: "until", false: "since"}[p.params.Has("until")], err)
		p.params.Del("since")
		if err := p.chooseRange(); err != nil {
			return err
		}
	}
	for _, filter := range slices.Concat(query.Filters, t.filters) {
		p.Scope.Names[filter] = nil
		for _, value := range p.params[filter] {
			p.Scope.Names[filter] = append(p.Scope.Names[filter], strings.TrimPrefix(value, dashboards.Unnamed))
		}
	}
	return nil
}

func (p *page) mistake(field string, err error) {
	p.Mistakes[field] = err.Error()
	p.params.Del(field)
}

func (p *page) chooseRange() (err error) {
	params := maps.Clone(p.params)
	params.Set("since", p.since())
	if p.Scope, err = query.ParseOpenScope(params, p.now); err != nil {
		return err
	}
	p.Scope.Until = cmp.Or(p.Scope.Until, p.now)
	p.Live = len(p.Mistakes) == 0 && !p.Scope.Until.Before(p.now)
	// The views end where DateTime does, and a week before the start must not be before 1970.
	if p.Scope.Since.Year() < 1971 && p.since() != "" || p.Scope.Until.Year() < 1971 || p.Scope.Until.Year() > 2100 {
		return errors.New("the range must lie between 1971 and 2100")
	}
	p.Scope.Since, p.Scope.Until = p.Scope.Since.UTC().Truncate(time.Second), p.Scope.Until.UTC().Truncate(time.Second)
	if !p.Scope.Since.Before(p.Scope.Until) {
		return errors.New("the range must start before it ends, which is now unless you say otherwise")
	}
	return nil
}

func (p *page) since() string { return cmp.Or(p.params.Get("since"), p.takes.since) }

// url is that of a page with this one's range and filters, some of them changed.
func (p *page) url(path string, changes url.Values) string {
	kept := query.ScopeParameters
	if path == p.Path {
		kept = slices.Concat(kept, p.takes.filters, []string{"q"})
	}
	params := url.Values{}
	for _, name := range kept {
		params[name] = p.params[name]
	}
	maps.Copy(params, changes)
	return strings.TrimSuffix(path+"?"+params.Encode(), "?")
}

// sameRange is like url, and spells out the range for a page that has another by default.
func (p *page) sameRange(path string, changes url.Values) string {
	all := url.Values{}
	if since := p.since(); since != "" {
		all.Set("since", since)
	}
	maps.Copy(all, changes)
	return p.url(path, all)
}

// ProblemURL leads to a problem's page, which then shows the same figures as this one.
func (p *page) ProblemURL(id string) string {
	return p.sameRange(dashboards.ProblemPage+url.PathEscape(id), url.Values{"server": nil})
}

func (p *page) tab(text, path string, alsoAt ...string) link {
	current := slices.ContainsFunc(append(alsoAt, path), func(at string) bool { return p.Path == at || strings.HasPrefix(p.Path, at+"/") })
	return link{text, p.url(path, nil), current}
}

func (p *page) Tabs() []link {
	var tabs []link
	for _, d := range p.site.Dashboards {
		tabs = append(tabs, p.tab(d.Title, dashboardPath(d.UID)))
	}
	return append(tabs, p.tab("Problems", dashboards.ProblemsPage, reviewPath, correctionsPath), p.tab("Search", searchPath), p.tab("Alerts", alertsPath))
}

// Lists are the pages under the tab Problems. It is empty on any other page.
func (p *page) Lists() []link {
	lists := []link{p.tab("All problems", dashboards.ProblemsPage), p.tab("To review", reviewPath), {"Corrections", correctionsPath, p.Path == correctionsPath}}
	if !slices.Contains([]string{dashboards.ProblemsPage, reviewPath, correctionsPath}, p.Path) {
		return nil
	}
	return lists
}

func (p *page) IsSearch() bool { return p.Path == searchPath }
func (p *page) ReadOnly() bool { return p.site.ReadOnly }

// Ago says how long ago something was.
func (p *page) Ago(t time.Time) string { return roughly(max(p.now.Sub(t), 0)) + " ago" }

// Flush sends what has been written, before the page waits for a panel.
func (p *page) Flush() string {
	p.flush()
	return ""
}

// A cut says that a list has more rows than are shown.
type cut struct {
	// Of is 0 if it is not known.
	Shown, Of int
	// URL, if not empty, shows more.
	URL string
}

const (
	// wholeParameter names the list that is to be shown whole, as far as maxRows.
	wholeParameter = "all"
	maxRows        = 1000
)

// rowsOf returns how many rows the named list may have.
func (p *page) rowsOf(list string, usual int) int {
	if p.params.Get(wholeParameter) == list {
		return maxRows
	}
	return usual
}

func (p *page) cut(list string, shown, of int) *cut {
	c := &cut{Shown: shown, Of: of}
	if shown < maxRows {
		c.URL = p.url(p.Path, url.Values{wholeParameter: {list}}) + "#" + list
	}
	return c
}
