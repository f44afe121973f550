package grafana

import (
	"encoding/hex"
	"reflect"
	"slices"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/cog/variants"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/table"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"

	"github.com/mcp-faultline/faultline/dashboards"
)

// target is the ClickHouse plugin's query model, which the SDK lacks.
type target struct {
	RefID         string               `json:"refId"`
	DataSource    common.DataSourceRef `json:"datasource"`
	EditorType    string               `json:"editorType"`
	PluginVersion string               `json:"pluginVersion"`
	QueryType     string               `json:"queryType"`
	Format        int                  `json:"format"`
	RawSQL        string               `json:"rawSql"`
}

func (target) ImplementsDataqueryVariant()        {}
func (target) DataqueryType() string              { return dashboards.PluginID }
func (target) Validate() error                    { return nil }
func (q target) Equals(o variants.Dataquery) bool { return reflect.DeepEqual(q, o) }

var heights = map[dashboards.Kind]uint32{dashboards.Tiles: 4, dashboards.Lines: 9, dashboards.Bars: 9, dashboards.Table: 9, dashboards.Notice: 5}

// numbered adds what every kind of panel has. Each kind's builder has methods of its own for that.
type numbered struct {
	kind cog.Builder[dashboard.Panel]
	id   uint32
	dashboards.Panel
}

func (n numbered) Build() (dashboard.Panel, error) {
	q := target{"A", dataSource, "sql", dashboards.PluginVersion, "table", 1, selection().Expand(n.SQL)}
	if n.Kind.IsChart() {
		q.QueryType, q.Format = "timeseries", 0
	}
	if filters := linkedFilters(n.Panel); len(filters) > 0 {
		var keys []string
		for _, filter := range filters {
			keys = append(keys, "toString("+valueOf(`"`+dashboards.Label(filter)+`"`)+") AS "+key(filter))
		}
		q.RawSQL = "SELECT *, " + strings.Join(keys, ", ") + " FROM (\n" + q.RawSQL + ")"
	}
	p, err := n.kind.Build()
	p.Id, p.Title, p.Description, p.Datasource = &n.id, &n.Title, &n.Description, &dataSource
	p.GridPos, p.Targets = &dashboard.GridPos{W: uint32(n.Width), H: heights[n.Kind]}, []variants.Dataquery{q}
	return p, err
}

// key names the hidden column that holds a filter's value for a row's links.
func key(filter string) string { return filter + "_key" }

func linkedFilters(p dashboards.Panel) []string {
	var filters []string
	for _, column := range p.Columns {
		if column.Link != nil && column.Link.Page == "" {
			filters = append(filters, column.Link.Sets...)
		}
	}
	slices.Sort(filters)
	return slices.Compact(filters)
}

type property = dashboard.DynamicConfigValue

// Grafana 12.2 renamed the property, and each version ignores the other name.
var hidden = []property{{Id: "custom.hidden", Value: true}, {Id: "custom.hideFrom.viz", Value: true}}

func fixedColour(colour dashboards.Colour) property {
	return property{Id: "color", Value: dashboard.FieldColor{Mode: dashboard.FieldColorModeIdFixed, FixedColor: new(string(colour))}}
}

// unit is Grafana's name for a unit. Without string, it would format a name made of digits as a number.
func unit(u dashboards.Unit) string {
	switch u {
	case dashboards.Count:
		return "locale"
	case dashboards.Share:
		return "percentunit"
	case dashboards.Milliseconds:
		return "ms"
	case dashboards.Seconds:
		return "s"
	case dashboards.Time:
		return "dateTimeAsIso"
	}
	return "string"
}

func format(u dashboards.Unit) []property {
	properties := []property{{Id: "unit", Value: unit(u)}}
	if u == dashboards.Count {
		properties = append(properties, property{Id: "decimals", Value: 0})
	}
	if u.IsNumber() {
		properties = append(properties, property{Id: "noValue", Value: "–"})
	}
	return properties
}

func panelOf(p dashboards.Panel, links linker) cog.Builder[dashboard.Panel] {
	switch {
	case p.Kind == dashboards.Tiles:
		return tiles(p)
	case p.Kind.IsChart():
		return chart(p)
	}
	b := table.NewPanelBuilder().Unit("string").NoValue(p.Empty).CellHeight(common.TableCellHeightSm).
		Footer(common.NewTableFooterOptionsBuilder().Show(false).Reducer([]string{}))
	for _, column := range p.Columns {
		properties := append(format(column.Unit), cell(column.Unit)...)
		if column.Link != nil {
			properties = append(properties, property{Id: "links", Value: []dataLink{links.link(*column.Link)}})
		}
		if column.Hidden {
			properties = append(properties, hidden...)
		}
		b.OverrideByName(column.Name, properties)
	}
	for _, filter := range linkedFilters(p) {
		b.OverrideByName(key(filter), hidden)
	}
	return b
}

func tiles(p dashboards.Panel) *stat.PanelBuilder {
	b := stat.NewPanelBuilder().Unit("short").
		ColorScheme(dashboard.NewFieldColorBuilder().Mode(dashboard.FieldColorModeIdFixed).FixedColor("text")).
		ReduceOptions(common.NewReduceDataOptionsBuilder().Calcs([]string{"last"})).
		Orientation(common.VizOrientationVertical).GraphMode(common.BigValueGraphModeNone).TextMode(common.BigValueTextModeValueAndName)
	for _, column := range p.Columns {
		properties := format(column.Unit)
		if column.Colour != "" {
			properties = append(properties, fixedColour(column.Colour))
		}
		b.OverrideByName(column.Name, properties)
	}
	return b
}

func chart(p dashboards.Panel) *timeseries.PanelBuilder {
	// A palette by name would give two of a few servers the same colour.
	b := timeseries.NewPanelBuilder().Unit(unit(p.Unit)).NoValue(p.Empty).
		ColorScheme(dashboard.NewFieldColorBuilder().Mode(dashboard.FieldColorModeIdPaletteClassic)).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(true).DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom).Calcs([]string{})).
		Tooltip(common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeMulti).Sort(common.SortOrderDescending))
	if p.Kind == dashboards.Bars {
		b.Unit("short").DisplayName("${__field.labels.series}").DrawStyle(common.GraphDrawStyleBars).BarAlignment(common.BarAlignmentAfter).
			FillOpacity(90).LineWidth(0).ShowPoints(common.VisibilityModeNever).Stacking(common.NewStackingConfigBuilder().Mode(common.StackingModeNormal))
	} else {
		b.DrawStyle(common.GraphDrawStyleLine).LineWidth(2).ShowPoints(common.VisibilityModeAuto)
	}
	if p.Unit == dashboards.Milliseconds {
		b.ScaleDistribution(common.NewScaleDistributionConfigBuilder().Type(common.ScaleDistributionLog).Log(10))
	} else {
		b.Min(0)
	}
	for _, series := range distinct(p.Series) {
		b.OverrideByName(series.Name, []property{fixedColour(series.Colour)})
	}
	return b
}

// distinct makes a series paler for each earlier one that has its colour. Grafana's colours
// are fixed before it is known which series a chart will have.
func distinct(list []dashboards.Series) []dashboards.Series {
	list = slices.Clone(list)
	for i := range list {
		for _, earlier := range list[:i] {
			if earlier.Colour != list[i].Colour {
				continue
			}
			rgb, _ := hex.DecodeString(string(list[i].Colour[1:]))
			for j, level := range rgb {
				rgb[j] += (255 - level) / 5 * 2
			}
			list[i].Colour = dashboards.Colour("#" + hex.EncodeToString(rgb))
		}
	}
	return list
}

// cell is how a table writes values of a unit.
func cell(u dashboards.Unit) []property {
	type object = map[string]any
	colouredText := property{Id: "custom.cellOptions", Value: object{"type": "color-text"}}
	whenEmpty := func(text string) object {
		return object{"type": "special", "options": object{"match": "empty", "result": object{"text": text}}}
	}
	mappings := func(list ...object) property { return property{Id: "mappings", Value: list} }
	switch u {
	case dashboards.Name:
		return []property{mappings(whenEmpty("(none)"))}
	case dashboards.Term:
		colours := object{}
		for term, colour := range dashboards.Terms() {
			colours[term] = object{"color": colour}
		}
		return []property{colouredText, fixedColour("text"), mappings(object{"type": "value", "options": colours}, whenEmpty("–"))}
	case dashboards.Caveat:
		return []property{colouredText, fixedColour("orange"), mappings(whenEmpty(" ")), {Id: "custom.minWidth", Value: 240}}
	case dashboards.Prose, dashboards.Message:
		return []property{mappings(whenEmpty("–")), {Id: "custom.inspect", Value: true}, {Id: "custom.minWidth", Value: 280}}
	case dashboards.ID:
		return []property{mappings(whenEmpty("–")), {Id: "custom.inspect", Value: true}}
	case dashboards.Time:
		return nil
	}
	return []property{{Id: "custom.minWidth", Value: 90}}
}
