package grafana

import (
	"fmt"
	"slices"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/internal/query"
)

var dataSource = common.DataSourceRef{Type: new(dashboards.PluginID), Uid: new("${datasource}")}

// build makes classic JSON, the one form that Grafana 11 to 13 all provision from a bare file.
func build(d dashboards.Dashboard, all []dashboards.Dashboard, uiURL string) (any, error) {
	b := dashboard.NewDashboardBuilder(d.Title). //nolint:staticcheck // Deprecated for a form that only Grafana 13 reads.
							Uid(d.UID).Description(d.Description).Tags([]string{"faultline"}).Readonly().
							Time("now-1h", "now").Refresh("30s").Tooltip(dashboard.DashboardCursorSyncCrosshair).
							Variables(variables(d))
	for _, other := range all {
		if other.UID != d.UID {
			b.Link(dashboard.NewDashboardLinkBuilder(other.Title).Type(dashboard.DashboardLinkTypeLink).Icon("dashboard").
				Url("/d/" + other.UID).Tooltip(other.Description).KeepTime(true).IncludeVars(true))
		}
	}
	for i, p := range d.Panels {
		b.WithPanel(numbered{panelOf(p, linker{d, all, uiURL}), uint32(i + 1), p})
	}
	built, err := b.Build()
	// The SDK would put each link in a drop-down menu.
	for i := range built.Links {
		built.Links[i].Placement = nil
	}
	built.Annotations.List = []dashboard.AnnotationQuery{marks()}
	return built, err
}

// selection reads the time range and the variables.
func selection() dashboards.Selection {
	return dashboards.Selection{
		Since: "$__fromTime", Until: "$__toTime", Step: dashboards.StepSQL("$__fromTime", "$__toTime"),
		Calls: narrowedBy(dashboards.SharedFilters), Sources: among("environment", "environment"),
		Cause: among("category", dashboards.CauseFilter), Problem: "(" + among("problem", dashboards.ProblemFilter) + " OR " + among("fingerprint", dashboards.ProblemFilter) + ")",
	}
}

func narrowedBy(filters []string) string {
	conditions := []string{"(in_scope OR '${method:percentencode}' = 'all')"}
	for _, filter := range filters {
		conditions = append(conditions, among(filter, filter))
	}
	return strings.Join(conditions, "\n\tAND ")
}

// among is the condition of one variable. Grafana pastes a value into the SQL, and none
// of its ways of quoting escapes a backslash; so values are hexadecimal, and whatever
// else a URL puts in their place arrives percent-encoded.
func among(column, variable string) string {
	return fmt.Sprintf("$__conditionalAll(has(extractAll(decodeURLComponent('${%[1]s:percentencode}'), '[0-9A-F]+'), %[2]s), $%[1]s)", variable, valueOf(column))
}

// valueOf is the SQL for the value that a variable has for a column's name.
func valueOf(column string) string {
	return fmt.Sprintf("if(empty(%[1]s), '%[2]X', hex(%[1]s))", column, dashboards.Unnamed)
}

func variables(d dashboards.Dashboard) []cog.Builder[dashboard.VariableModel] {
	option := func(text, value string) dashboard.VariableOption {
		return dashboard.VariableOption{Text: dashboard.StringOrArrayOfString{String: &text}, Value: dashboard.StringOrArrayOfString{String: &value}}
	}
	list := []cog.Builder[dashboard.VariableModel]{
		dashboard.NewDatasourceVariableBuilder("datasource").Label("Data source").Type(dashboards.PluginID).Current(option("Faultline", dashboards.DataSourceUID)),
		dashboard.NewCustomVariableBuilder("method").Label("Methods").AllowCustomValue(false).
			Values(dashboard.StringOrMap{String: new("Tool calls : default,All methods : all")}).
			Options([]dashboard.VariableOption{option("Tool calls", "default"), option("All methods", "all")}).Current(option("Tool calls", "default")),
	}
	for i, filter := range slices.Concat(dashboards.SharedFilters, d.Filters) {
		s := selection()
		s.Calls = narrowedBy(dashboards.SharedFilters[:min(i, len(dashboards.SharedFilters))])
		column, from := filter, "{calls}"
		switch filter {
		case dashboards.CauseFilter:
			column, from = "category", "{calls} AND "+query.Failed
		case dashboards.ProblemFilter:
			column, from = "problem", "{failures} AND "+query.Failed
		}
		sql := s.Expand(fmt.Sprintf("SELECT toString(%[2]s) AS value, toString(if(empty(%[1]s), '(none)', %[1]s)) AS label\nFROM %[3]s\nGROUP BY %[1]s ORDER BY count() DESC LIMIT 5000",
			column, valueOf(column), from))
		// Refreshed with the time range, a variable would go back to All whenever its name had no calls in that.
		list = append(list, dashboard.NewQueryVariableBuilder(filter).Label(dashboards.Label(filter)).Datasource(dataSource).
			Query(dashboard.StringOrMap{String: &sql}).Refresh(dashboard.VariableRefreshOnDashboardLoad).Sort(dashboard.VariableSortAlphabeticalAsc).
			Multi(true).IncludeAll(true).AllowCustomValue(false).Current(option("All", "$__all")))
	}
	return list
}
