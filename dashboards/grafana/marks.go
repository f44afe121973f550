package grafana

import (
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"

	"github.com/mcp-faultline/faultline/dashboards"
)

// marks shades each chart where an alert fired. Grafana reads a mark's text as HTML.
func marks() dashboard.AnnotationQuery {
	sql := `SELECT started AS time, ifNull(ended, toDateTime(least($__toTime, now()), 'UTC')) AS timeEnd,
	name AS title, encodeXMLComponent(summary) AS text, severity AS tags
FROM alerts(since = $__fromTime, until = $__toTime + 1)
WHERE ` + among("server", "server") + `
	AND ` + among("tenant", "tenant") + `
ORDER BY time DESC LIMIT 1000`
	return dashboard.AnnotationQuery{
		Name: "Alerts", Datasource: &dataSource, Enable: true, IconColor: "red",
		Target: target{"marks", dataSource, "sql", dashboards.PluginVersion, "table", 1, sql},
	}
}
