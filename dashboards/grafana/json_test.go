package grafana_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/grafana/grafana-foundation-sdk/go/cog/plugins"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

func TestJSONFitsGrafanasSchemaAndLinter(t *testing.T) {
	plugins.RegisterDefaultPlugins()
	for _, definition := range all {
		d := generated(t, definition.UID)
		var strict dashboard.Dashboard //nolint:staticcheck // The form that is generated.
		// The SDK reports success as an empty list of errors, which is not nil.
		if err := strict.UnmarshalJSONStrict(d.text); err != nil && err.Error() != "" {
			t.Fatal(err)
		}
		stacktest.Must(t, strict.Validate())
		if d.Editable {
			t.Errorf("%s is editable", definition.UID)
		}

		if strings.Contains(string(d.text), "inControlsMenu") {
			t.Errorf("%s hides links in a menu", definition.UID)
		}
		for _, chart := range gjson.GetBytes(d.text, `panels.#(type=="timeseries")#`).Array() {
			var colours []string
			for _, colour := range chart.Get("fieldConfig.overrides.#.properties.0.value.fixedColor").Array() {
				colours = append(colours, colour.Str)
			}
			if slices.Sort(colours); len(slices.Compact(slices.Clone(colours))) < len(colours) || chart.Get("fieldConfig.defaults.color.mode").Str != "palette-classic" {
				t.Errorf("series of %s can share a colour: %v", chart.Get("title"), colours)
			}
		}

		var defined []string
		for _, v := range d.Templating.List {
			if defined = append(defined, v.Name); v.Type == "query" && v.Refresh != 1 {
				t.Errorf("%s: %s would go back to All when the time range changes", definition.UID, v.Name)
			}
		}
		for _, match := range regexp.MustCompile(`\$\{?([a-z]\w*)`).FindAllSubmatch(d.text, -1) {
			if !slices.Contains(defined, string(match[1])) {
				t.Errorf("%s: there is no variable %s", definition.UID, match[1])
			}
		}

		filled := map[int]int{}
		for i, p := range d.Panels {
			if p.ID != i+1 || p.Title == "" || p.Description == "" || p.FieldConfig.Defaults.Unit == "" || p.Datasource.UID != "${datasource}" || len(p.Targets) != 1 {
				t.Errorf("%s: panel %d lacks its id, title, description, unit, data source or query", definition.UID, i+1)
			}
			if p.GridPos.X != filled[p.GridPos.Y] {
				t.Errorf("%s: %s overlaps another panel or leaves a gap", definition.UID, p.Title)
			}
			filled[p.GridPos.Y] += p.GridPos.W
		}
		for y, width := range filled {
			if width != 24 {
				t.Errorf("%s: the line at %d is %d wide", definition.UID, y, width)
			}
		}
	}
}

func TestLinksLeadToFiltersAndPanelsThatExist(t *testing.T) {
	for _, d := range all {
		for _, p := range d.Panels {
			for _, column := range p.Columns {
				if column.Link == nil {
					continue
				}
				if column.Link.Page != "" {
					if !slices.ContainsFunc(p.Columns, func(c dashboards.Column) bool { return c.Name == column.Link.Key }) {
						t.Errorf("%s has no column %s", p.Title, column.Link.Key)
					}
					continue
				}
				to := all[slices.IndexFunc(all, func(d dashboards.Dashboard) bool { return d.UID == column.Link.Dashboard })]
				if id := column.Link.Panel; id != "" && !slices.ContainsFunc(to.Panels, func(p dashboards.Panel) bool { return p.ID == id }) {
					t.Errorf("%s has no panel %s", to.UID, id)
				}
				for _, filter := range column.Link.Sets {
					if !slices.Contains(slices.Concat(dashboards.SharedFilters, to.Filters), filter) {
						t.Errorf("%s has no filter %s", to.UID, filter)
					}
				}
			}
		}
	}
	want := `var-server=${__data.fields.server_key}\u0026var-tool=${__data.fields.tool_key}"`
	if !strings.Contains(string(generated(t, dashboards.Overview).text), want) {
		t.Errorf("the overview has no link that ends in %s", want)
	}
	for _, want := range []string{"http://ui/problems/${__data.fields.Problem}?since=", "http://ui/failures/${__data.fields.Failure}"} {
		if !strings.Contains(string(generated(t, dashboards.Causes).text), want) {
			t.Errorf("the causes have no link to %s", want)
		}
	}
}
