package web

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/internal/query"
)

// maxOptions bounds a menu. Any other name can still be given in the URL, or reached by a link.
const maxOptions = 1000

type menu struct {
	Name, Label string
	Options     []option
	// Set means that the choice is not the default, and Cut that there are more names than options.
	Set, Cut bool
}

type option struct {
	Value, Text string
	Selected    bool
}

// A chip is a parameter that no menu shows. The form carries it along.
type chip struct{ Name, Value, Text, RemoveURL string }

// menuFilters are the filters that can have a menu: ids mean nothing in one.
func (p *page) menuFilters() []string {
	if slices.Contains(p.takes.filters, dashboards.CauseFilter) {
		return append(slices.Clone(dashboards.SharedFilters), dashboards.CauseFilter)
	}
	return dashboards.SharedFilters
}

// loadMenus gives each menu the names, in a scope's range, that the menus before it leave. wait reports
// whether the range has no call. If the query fails, chips stand in for the menus.
func (p *page) loadMenus(ctx context.Context, scope query.Scope) (wait func() (isEmpty bool)) {
	columns := []string{"count()"}
	earlier := query.Scope{Method: scope.Method, Names: map[string][]string{}}
	for _, filter := range p.menuFilters() {
		column, condition := filter, earlier.Where()
		if filter == dashboards.CauseFilter {
			column, condition = "category", condition+" AND "+query.Failed
		}
		columns = append(columns, fmt.Sprintf("arraySort(groupUniqArrayIf(%d)(%s, %s))", maxOptions, column, condition))
		earlier.Names[filter] = scope.Names[filter]
	}
	names := p.site.query(ctx, "SELECT "+strings.Join(columns, ", ")+" FROM calls("+scope.Range()+", step = 0)")
	return func() bool {
		if names().Err != nil {
			return false
		}
		row := names().Value.Rows[0]
		p.names = map[string][]string{}
		for i, filter := range p.menuFilters() {
			p.names[filter] = row[i+1].([]string)
		}
		return row[0] == 0.0
	}
}

func (p *page) menu(name, label string, options ...option) menu {
	chosen := p.params.Get(name)
	i := slices.IndexFunc(options, func(o option) bool { return o.Value == chosen })
	if i < 0 {
		i, options = len(options), append(options, optionFor(chosen))
	}
	options[i].Selected = true
	return menu{name, label, options, i > 0, len(p.names[name]) == maxOptions}
}

func optionFor(name string) option {
	if name == "" || name == dashboards.Unnamed {
		return option{Value: dashboards.Unnamed, Text: "(none)"}
	}
	return option{Value: name, Text: name}
}

func (p *page) Menus() []menu {
	if p.names == nil {
		return nil
	}
	var menus []menu
	for _, filter := range p.menuFilters() {
		// A menu with nothing to choose from is left out.
		if chosen := len(p.params[filter]); chosen > 1 || chosen == 0 && !slices.ContainsFunc(p.names[filter], func(name string) bool { return name != "" }) {
			continue
		}
		options := []option{{Text: "All"}}
		for _, name := range p.names[filter] {
			options = append(options, optionFor(name))
		}
		menus = append(menus, p.menu(filter, dashboards.Label(filter), options...))
	}
	if p.params.Has("q") && !p.params.Has("method") {
		return menus // A search for words covers every method.
	}
	return append(menus, p.menu("method", "Methods", option{Text: "Tool calls"}, option{Value: "all", Text: "All methods"}))
}

func (p *page) allFilters() []string {
	return slices.Concat(query.Filters, p.takes.filters, []string{"method"})
}

// Chips shows every filter that no menu does.
func (p *page) Chips() []chip {
	var chips []chip
	menus := p.Menus()
	for _, filter := range p.allFilters() {
		if slices.ContainsFunc(menus, func(m menu) bool { return m.Name == filter }) {
			continue
		}
		for i, value := range p.params[filter] {
			without := url.Values{filter: slices.Delete(slices.Clone(p.params[filter]), i, i+1)}
			label := strings.ReplaceAll(dashboards.Label(filter), "_", " ")
			chips = append(chips, chip{filter, value, label + ": " + optionFor(value).Text, p.url(p.Path, without)})
		}
	}
	return chips
}

// ClearURL removes every filter, and is empty if there is none.
func (p *page) ClearURL() string {
	if !slices.ContainsFunc(p.allFilters(), p.params.Has) {
		return ""
	}
	none := url.Values{}
	for _, filter := range p.allFilters() {
		none[filter] = nil
	}
	return p.url(p.Path, none)
}

// A field takes text. Its value is what was typed, even if that was a mistake.
type field struct{ Name, Label, Value, Placeholder, Mistake string }

func (p *page) Times() []field {
	return []field{
		{"since", "From", cmp.Or(p.given.Get("since"), p.takes.since), cmp.Or(p.takes.since, "the start"), p.Mistakes["since"]},
		{"until", "To", p.given.Get("until"), "now", p.Mistakes["until"]},
	}
}

func (p *page) Ranges() []link {
	ages := []string{"15m", "1h", "6h", "24h", "7d", "30d"}
	var ranges []link
	for _, age := range ages {
		ranges = append(ranges, link{age, p.url(p.Path, url.Values{"since": {age}, "until": nil}), !p.params.Has("until") && p.since() == age})
	}
	if p.takes.since == "" {
		ranges = append(ranges, link{"All", p.url(p.Path, url.Values{"since": nil, "until": nil}), !p.params.Has("until") && p.since() == ""})
	}
	return ranges
}
