package alerts_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

type grafanaRule struct {
	UID, Title, For, Condition string
	IsPaused                   bool `yaml:"isPaused"`
	Annotations                map[string]string
	Data                       []struct {
		RefID string `yaml:"refId"`
		Model struct {
			RawSQL string `yaml:"rawSql"`
		}
	}
}

func grafanaRules(t *testing.T, c alerts.Config) (rules []grafanaRule) {
	files, err := alerts.GrafanaFiles(c)
	stacktest.Must(t, err)
	var file struct {
		Groups []struct{ Rules []grafanaRule }
	}
	stacktest.Must(t, yaml.Unmarshal(files["alerting/faultline.yaml"], &file))
	for _, group := range file.Groups {
		rules = append(rules, group.Rules...)
	}
	return rules
}

// labelsOf runs a query that must have one row, with text columns and one number, as Grafana requires.
func (w *world) labelsOf(sql string) map[string]string {
	w.t.Helper()
	rows, err := w.reader.Conn.Query(w.t.Context(), sql)
	stacktest.Must(w.t, err)
	defer rows.Close()
	texts := make([]string, len(rows.Columns())-1)
	var value float64
	var columns []any
	for i := range texts {
		columns = append(columns, &texts[i])
	}
	if !rows.Next() || rows.Scan(append(columns, &value)...) != nil || value <= 0 || rows.Next() {
		w.t.Fatalf("want one row with a positive value (%v) from %.200s", rows.Err(), sql)
	}
	labels := map[string]string{}
	for i, text := range texts {
		labels[rows.Columns()[i]] = text
	}
	return labels
}

func TestGrafanasRulesAgreeWithServe(t *testing.T) {
	t.Parallel()
	stopped := every(5*second, "s", classify.OK, 0, 11*hour)
	stopped.source = "stopped"
	w := simulate(t, 1, 6*hour, []flow{
		stopped,
		every(5*second, oddName, classify.PaymentRequired, 11*hour, noon), every(5*second, oddName, classify.RateLimited, 11*hour, noon),
		every(5*second, oddName, classify.InternalError, 11*hour, noon),
	})
	for _, sql := range []string{
		fmt.Sprintf("INSERT INTO losses (noticed, records, cause) VALUES (%d, 7, 'a file of the queue was cut short')", epoch.Add(noon-minute).Unix()),
		"INSERT INTO set_aside (grain, bucket) VALUES (5, 5)", "INSERT INTO marks (grain, bucket, pending) VALUES (5, 5, 1)",
	} {
		stacktest.Must(t, w.store.Conn.Exec(t.Context(), sql))
	}
	says(t, w.expect(noon, "DataLost", "")[""], "at least 7 spans", "cut short")
	w.expect(noon+hour, "DataLost")
	w.config.Overrides = []alerts.Override{{Server: oddName, Thresholds: alerts.Thresholds{SpikeFloor: 12}}}
	functions := template.FuncMap{
		"externalURL": func() string { return "http://grafana/" },
		"reReplaceAll": func(pattern, with, text string) string {
			return regexp.MustCompile(pattern).ReplaceAllString(text, with)
		},
	}

	rules := grafanaRules(t, w.config)
	for _, rule := range alerts.Rules {
		if rule.HasSQL() != slices.ContainsFunc(rules, func(g grafanaRule) bool { return g.Title == rule.Name }) {
			t.Errorf("%s is not in Grafana's file just when it has SQL", rule.Name)
		}
	}
	for _, rule := range rules {
		if len(rule.UID) > 40 || rule.For == "" || rule.IsPaused || rule.Condition != rule.Data[2].RefID {
			t.Errorf("%s: uid %q, for %q, paused %v, condition %q", rule.Title, rule.UID, rule.For, rule.IsPaused, rule.Condition)
		}
		values := map[string]struct{ Labels map[string]string }{}
		for _, query := range rule.Data[:2] {
			sql := strings.ReplaceAll(query.Model.RawSQL, "$__toTime", fmt.Sprintf("toDateTime(%d)", epoch.Add(noon).Unix()))
			if leftover := regexp.MustCompile(`\$|--|/\*`).FindString(sql); leftover != "" {
				t.Errorf("%s: Grafana would act on %q", rule.Title, leftover)
			}
			values[query.RefID] = struct{ Labels map[string]string }{w.labelsOf(sql)}
		}
		labels := values["Alerts"].Labels
		expand := func(annotation string) string {
			var text strings.Builder
			page := template.Must(template.New("").Funcs(functions).Parse("{{$labels := .L}}{{$values := .V}}" + rule.Annotations[annotation]))
			stacktest.Must(t, page.Execute(&text, map[string]any{"L": labels, "V": values}))
			return text.String()
		}
		ours := w.at(noon, rule.Title)[labels["source"]+labels["server"]]
		for _, annotation := range []string{"summary", "description"} {
			if got, want := expand(annotation), ours.Annotations[annotation]; got != want || labels[annotation] != "" {
				t.Errorf("%s: Grafana says %q, and serve %q", rule.Title, got, want)
			}
		}
		if link := expand("dashboard_url"); !strings.HasPrefix(link, "http://grafana/d/faultline-") ||
			labels["server"] != "" && !strings.HasSuffix(link, fmt.Sprintf("&var-server=%X", oddName)) {
			t.Errorf("%s links to %s", rule.Title, link)
		}
	}
}

func TestGrafanaIsPausedWhenServeNotifies(t *testing.T) {
	c := alerts.Config{Receivers: []alerts.Receiver{{Type: alerts.Slack, URL: "https://hooks.example/SECRET"}}}
	for _, rule := range grafanaRules(t, c) {
		if !rule.IsPaused || strings.Contains(fmt.Sprint(rule), "SECRET") {
			t.Errorf("%s would page too, or holds the receiver's URL", rule.Title)
		}
	}
}
