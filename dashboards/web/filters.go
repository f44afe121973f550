package web

import (
	"cmp"
	"fmt"
	"maps"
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
	// Set means that the choice is not the default.
	Set bool
}

type option struct {
	Value, Text string
	Selected    bool
}

// A chip is a parameter that no menu shows. The form carries it along.
type chip struct{ Name, Value, Text, RemoveURL string }

// menuFilters are the filters that have a menu: fingerprints mean nothing in one.
func (p *page) menuFilters() []string {
	return slices.DeleteFunc(slices.Concat(dashboards.SharedFilters, p.Filters), func(f string) bool { return f == dashboards.ProblemFilter })
}

// namesSQL counts the range's rows, and lists for each menu the names that the menus before it leave.
func (p *page) namesSQL() string {
	columns := []string{"count()"}
	earlier := query.Scope{Method: p.Scope.Method, Names: map[string][]string{}}
	for _, filter := range p.menuFilters() {
		column, condition := filter, earlier.Where()
		if filter == dashboards.CauseFilter {
			column, condition = "category", condition+" AND "+query.Failed
		}
		columns = append(columns, fmt.Sprintf("arraySort(groupUniqArrayIf(%d)(%s, %s))", maxOptions, column, condition))
		earlier.Names[filter] = p.Scope.Names[filter]
	}
	return "SELECT " + strings.Join(columns, ", ") + " FROM calls(" + p.Scope.Range() + ", step = 0)"
}

func (p *page) menu(name, label string, options ...option) menu {
	chosen := p.params.Get(name)
	i := slices.IndexFunc(options, func(o option) bool { return o.Value == chosen })
	if i < 0 {
		i, options = len(options), append(options, optionFor(chosen))
	}
	options[i].Selected = true
	return menu{name, label, options, i > 0}
}

func optionFor(name string) option {
	if name == "" || name == dashboards.Unnamed {
		return option{Value: dashboards.Unnamed, Text: "(none)"}
	}
	return option{Value: name, Text: name}
}

func (p *page) Menus() []menu {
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
	return append(menus, p.menu("method", "Methods", option{Text: "Tool calls"}, option{Value: "all", Text: "All methods"}))
}

func (p *page) Chips() []chip {
	var chips []chip
	for _, filter := range slices.Concat(query.Filters, p.Filters) {
		values := p.params[filter]
		if len(values) == 1 && slices.Contains(p.menuFilters(), filter) {
			continue
		}
		for i, value := range values {
			without := url.Values{}
			maps.Copy(without, p.params)
			without[filter] = slices.Delete(slices.Clone(values), i, i+1)
			chips = append(chips, chip{filter, value, dashboards.Label(filter) + ": " + optionFor(value).Text, p.url(p.UID, without)})
		}
	}
	return chips
}

func (p *page) Since() string { return cmp.Or(p.params.Get("since"), "1h") }
func (p *page) Until() string { return p.params.Get("until") }

func (p *page) Ranges() []link {
	var ranges []link
	for _, age := range []string{"15m", "1h", "6h", "24h", "7d", "30d"} {
		ranges = append(ranges, link{age, p.url(p.UID, url.Values{"since": {age}, "until": nil}), p.Live() && p.Since() == age})
	}
	return ranges
}
