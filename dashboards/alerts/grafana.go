package alerts

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-faultline/faultline/dashboards"
)

// object stands for Grafana's provisioning format, which differs from what its SDK writes.
type object = map[string]any

// GrafanaFiles returns the rules by their paths in Grafana's provisioning directory. It adds no
// contact point and no policy, since a provisioned policy would replace the organisation's own.
func GrafanaFiles(c Config) (map[string][]byte, error) {
	var groups []object
	for _, r := range Rules {
		if !r.HasSQL() {
			continue
		}
		rule, err := r.grafanaRule(&c)
		if err != nil {
			return nil, err
		}
		interval := fmt.Sprintf("%.0fs", r.Every.Seconds())
		at := slices.IndexFunc(groups, func(g object) bool { return g["interval"] == interval })
		if at < 0 {
			at = len(groups)
			groups = append(groups, object{"orgId": 1, "folder": "Faultline", "name": "faultline-" + interval, "interval": interval, "rules": []object{}})
		}
		groups[at]["rules"] = append(groups[at]["rules"].([]object), rule)
	}
	file := bytes.NewBufferString("# Written by faultline dashboards. Change the configuration, not this file.\n")
	encoder := yaml.NewEncoder(file)
	encoder.SetIndent(2)
	if err := encoder.Encode(object{"apiVersion": 1, "groups": groups}); err != nil {
		return nil, err
	}
	return map[string][]byte{"alerting/faultline.yaml": file.Bytes()}, nil
}

// grafanaRule runs the query twice. Every text column becomes a label, and labels are an alert's
// identity, so the condition's query leaves out the changing text and a second one supplies it.
func (r *Rule) grafanaRule(c *Config) (object, error) {
	sql, err := r.statement(c, "toUInt32($__toTime)")
	fallback := `"` + r.Name + `"`
	if len(r.Labels) > 0 {
		fallback = fmt.Sprintf(`(print "%s: " $labels.%s)`, r.Name, r.Labels[0])
	}
	return object{
		"uid": "faultline-" + strings.ToLower(r.Name), "title": r.Name,
		"condition": "Firing", "for": "0s", "noDataState": "OK", "execErrState": "Error",
		"isPaused": len(c.Receivers) > 0,
		"labels":   object{"severity": r.Severity},
		"annotations": object{
			"summary":       `{{ or $values.Text.Labels.summary ` + fallback + ` }}`,
			"description":   `{{ or $values.Text.Labels.description "See the dashboard." }}`,
			"runbook_url":   r.runbookURL(cmp.Or(c.ExternalURL, DefaultUIURL)),
			"dashboard_url": r.grafanaLink(),
		},
		"data": []object{
			grafanaQuery("Alerts", fmt.Sprintf("SELECT %s FROM (\n%s\n)", strings.Join(slices.Concat(r.Labels, []string{"value"}), ", "), sql)),
			grafanaQuery("Text", sql),
			{"refId": "Firing", "datasourceUid": "__expr__", "model": object{
				"refId": "Firing", "type": "threshold", "expression": "Alerts", "datasource": object{"type": "__expr__", "uid": "__expr__"},
				"conditions": []object{{"evaluator": object{"type": "gt", "params": []int{0}}}},
			}},
		},
	}, err
}

func grafanaQuery(refID, sql string) object {
	return object{
		"refId": refID, "datasourceUid": dashboards.DataSourceUID, "relativeTimeRange": object{"from": 600, "to": 0},
		"model": object{
			"refId": refID, "datasource": object{"type": dashboards.PluginID, "uid": dashboards.DataSourceUID},
			"editorType": "sql", "pluginVersion": dashboards.PluginVersion, "queryType": "table", "format": 1, "rawSql": sql,
		},
	}
}
