// Package dashboards defines each dashboard once, for Grafana and for Faultline's own pages.
//
// To add a panel, add it to its dashboard's file and run go generate ./dashboards/...
package dashboards

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/query"
)

// The dashboards' uids, which links and alerts name them by.
const (
	Overview = "faultline-overview"
	Limits   = "faultline-limits"
	Causes   = "faultline-causes"
	Retries  = "faultline-retries"
	Pipeline = "faultline-pipeline"
)

// The data source in Grafana that dashboards and alert rules query, and the plugin that it needs.
const (
	DataSourceUID = "faultline-clickhouse"
	PluginID      = "grafana-clickhouse-datasource"
	PluginVersion = "4.20.0"
)

// Options are what the dashboards take from the configuration and the other stages.
type Options struct {
	// Objective is the share of calls that must not fail through the server or the operator.
	Objective float64
	// ServerObjectives holds those of the servers that have their own.
	ServerObjectives map[string]float64
	// Fixes says, for each emitter that can hide tool errors, how to see them.
	Fixes map[string]string
}

// All returns the dashboards, the overview first.
func All(o Options) []Dashboard {
	all := []Dashboard{overview(o), limits(o), causes(o), retries(o), pipeline(o)}
	for _, d := range all {
		d.linkNames()
	}
	return all
}

// linkNames makes each name in a table that leads nowhere else narrow the dashboard.
func (d Dashboard) linkNames() {
	for at := range d.Panels {
		panel := &d.Panels[at]
		panel.Columns = slices.Clone(panel.Columns) // Panels may share them.
		for i, column := range panel.Columns {
			for _, filter := range SharedFilters {
				if column.Name == Label(filter) && column.Unit == Name && column.Link == nil {
					panel.Columns[i].Link = linkTo(d.UID, filter)
				}
			}
		}
	}
}

// A Dashboard is a page of panels.
type Dashboard struct {
	UID, Title, Description string
	// Filters are the dashboard's own, beyond SharedFilters.
	Filters []string
	Panels  []Panel
}

// SharedFilters narrow every dashboard. Each offers the names that those before it leave.
var SharedFilters = slices.DeleteFunc(slices.Clone(query.Filters), func(filter string) bool { return filter == observation.Source.Name })

// The filters of the dashboard Causes. Problem is a problem's id or a fingerprint, and narrows only the single failures.
const (
	CauseFilter   = "cause"
	ProblemFilter = "problem"
)

// Unnamed is a filter's value for the calls that have no such name, since an empty
// value means all. No name holds a control character.
const Unnamed = "\t"

// A Panel is one query and how to show its result.
type Panel struct {
	// ID is unique in its dashboard.
	ID, Title, Description string
	Kind                   Kind
	// Width is in 24ths of the page. The panels of a line add up to 24.
	Width int
	// SQL may hold the placeholders of Selection.Expand.
	SQL string
	// WholeList, if not empty, is the path of a page that has the rows which a table leaves out. Its last column counts them all.
	WholeList string
	// Empty says what a result without rows means.
	Empty string

	// Columns describe the result of Tiles, a Table or a Notice, in order.
	Columns []Column

	// Unit is that of a chart's values.
	Unit Unit
	// Series are those of a chart that are known beforehand, in order.
	Series []Series
}

var finalLimit = regexp.MustCompile(`LIMIT (\d+)\s*$`)

// Limit returns the number in the LIMIT that ends a table's SQL, or 0.
func (p Panel) Limit() (rows int) {
	if match := finalLimit.FindStringSubmatch(p.SQL); match != nil {
		rows, _ = strconv.Atoi(match[1])
	}
	return rows
}

// SQLWithLimit returns the SQL with another number in that LIMIT.
func (p Panel) SQLWithLimit(rows int) string {
	return finalLimit.ReplaceAllString(p.SQL, "LIMIT "+strconv.Itoa(rows))
}

// A Kind is a way to show a result.
type Kind int

// The kinds.
const (
	// Tiles shows each column of one row as a large figure.
	Tiles Kind = iota
	// Lines takes a time and a column for each series. NULL is a gap.
	Lines
	// Bars takes a time, a series' name and a count, and stacks the series.
	Bars
	Table
	// Notice is a table that is better empty, and is then left out where a page can do that.
	Notice
)

// IsChart reports whether the result is drawn over time.
func (k Kind) IsChart() bool { return k == Lines || k == Bars }

// A Column is one column of a result.
type Column struct {
	Name string
	Unit Unit
	// Colour is that of a tile's figure.
	Colour Colour
	// Note stands under a tile's figure.
	Note string
	Link *Link
	// Under sets a table's cell below the one before it, where a page can do that.
	Under bool
	// Hidden is true of a column that is only there for a link.
	Hidden bool
}

// A Unit says what a value is, and so how to write it.
type Unit int

// The units. Those from Count on are numbers, and may be NULL.
const (
	// Name is an outsider's name for something. Empty means that none was given.
	Name Unit = iota
	// Term is a word of the taxonomy, shown in its colour.
	Term
	Prose
	// Message is an error's own words.
	Message
	// Caveat qualifies the figures in its row.
	Caveat
	ID
	Time
	Count
	// Share is a fraction of one.
	Share
	Milliseconds
	Seconds
)

// IsNumber reports whether values of the unit are numbers.
func (u Unit) IsNumber() bool { return u >= Count }

// A Link leads from a row to a dashboard, keeping the time range and the filters.
type Link struct {
	Dashboard string
	// Sets are the filters that it sets, each to the row's value in the column Label(filter).
	Sets []string
	// Panel, if not empty, is the ID of the panel to show.
	Panel string

	// Page, if not empty, leads to one of Faultline's own pages instead. The row's value in the column Key follows it.
	Page, Key string
}

// ProblemsPage is the path of the dashboard that Problems returns.
const ProblemsPage = "/problems"

// The paths of the pages about one thing, each to be followed by its id.
const (
	ProblemPage = "/problems/"
	FailurePage = "/failures/"
)

func linkTo(dashboard string, sets ...string) *Link { return &Link{Dashboard: dashboard, Sets: sets} }
