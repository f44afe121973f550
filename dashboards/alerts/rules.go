// Package alerts defines each alert rule once, for Grafana and for Faultline's own evaluator.
//
// A rule is SQL that depends on nothing but the views and the time, so Grafana, a restarted
// server and a second one all agree. To add one, list it in Rules, write its file in sql/ and
// its page in runbooks/.
package alerts

import (
	"embed"
	"slices"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
)

// A Rule is one kind of alert.
type Rule struct {
	Name, Severity string
	// Every is how often it is evaluated. With Needs, it cannot fire unless some call is that recent.
	Every, Needs time.Duration
	// Labels are the columns that tell its alerts apart, and Dashboard is the uid that they link to.
	Labels    []string
	Dashboard string
	// The link shows the time from lookback before the start, and with allMethods more than tool calls.
	lookback   time.Duration
	allMethods bool

	// file names its SQL, which sees args. It is empty for what only serve can see.
	file string
	args map[string]any
}

// The severities: the first is meant to page.
const (
	Critical = "critical"
	Warning  = "warning"
)

const week = 7 * 24 * time.Hour

var byServer = []string{"server", "tenant"}

// Rules that the evaluator knows by name.
var (
	SourceSilent      = &Rule{Name: "SourceSilent", Severity: Warning, Every: time.Minute, Labels: []string{"source"}, Dashboard: dashboards.Pipeline, lookback: week, file: "silent"}
	BacklogGrowing    = &Rule{Name: "BacklogGrowing", Severity: Critical, Every: 10 * time.Second, Dashboard: dashboards.Pipeline, lookback: time.Hour}
	EvaluationFailing = &Rule{Name: "EvaluationFailing", Severity: Critical, Every: 10 * time.Second, Dashboard: dashboards.Pipeline, lookback: time.Hour}
	TestAlert         = &Rule{Name: "TestAlert", Severity: Critical, Dashboard: dashboards.Overview, lookback: time.Hour}
)

// Rules lists every alert.
var Rules = []*Rule{
	{
		Name: "PaymentRequiredSpike", Severity: Critical, Every: 10 * time.Second, Needs: 5 * time.Minute, Labels: byServer, Dashboard: dashboards.Limits,
		lookback: time.Hour, file: "spike", args: map[string]any{"payment": true, "hit": "category = 'payment_required'", "share": "payment_share"},
	},
	{
		Name: "RateLimitSpike", Severity: Critical, Every: 10 * time.Second, Needs: 5 * time.Minute, Labels: byServer, Dashboard: dashboards.Limits,
		lookback: time.Hour, file: "spike", args: map[string]any{"payment": false, "hit": "category IN ('rate_limited', 'quota_exhausted')", "share": "rate_limit_share"},
	},
	{
		Name: "PaymentRequiredStreak", Severity: Critical, Every: time.Minute, Labels: byServer, Dashboard: dashboards.Limits,
		lookback: week, allMethods: true, file: "streak", args: map[string]any{"payment": true, "streak": "payment_streak"},
	},
	{
		Name: "NoSuccessfulCalls", Severity: Critical, Every: time.Minute, Labels: byServer, Dashboard: dashboards.Causes,
		lookback: week, allMethods: true, file: "streak", args: map[string]any{"payment": false, "streak": "failure_streak"},
	},
	// These spend 2% and 5% of a thirty-day budget in their long windows.
	{
		Name: "ErrorBudgetFastBurn", Severity: Critical, Every: time.Minute, Needs: time.Hour, Labels: byServer, Dashboard: dashboards.Overview,
		lookback: 6 * time.Hour, file: "burn", args: map[string]any{"factor": 14.4, "long": 3600, "short": 300, "period": "hour"},
	},
	{
		Name: "ErrorBudgetSlowBurn", Severity: Warning, Every: time.Minute, Needs: time.Hour, Labels: byServer, Dashboard: dashboards.Overview,
		lookback: 6 * time.Hour, file: "burn", args: map[string]any{"factor": 6, "long": 6 * 3600, "short": 1800, "period": "six hours"},
	},
	SourceSilent, BacklogGrowing, EvaluationFailing, TestAlert,
}

// Find returns the rule of that name, or nil.
func Find(name string) *Rule {
	if i := slices.IndexFunc(Rules, func(r *Rule) bool { return r.Name == name }); i >= 0 {
		return Rules[i]
	}
	return nil
}

// HasSQL reports whether the rule is a query, which Grafana can evaluate too.
func (r *Rule) HasSQL() bool { return r.file != "" }

func (r *Rule) isByServer() bool { return slices.Equal(r.Labels, byServer) }

// An Alert is one firing instance of a rule, in Alertmanager's form.
type Alert struct {
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
	StartsAt    time.Time         `json:"startsAt"`
}

// Alert returns an instance of the rule. values are those of its Labels, and uiURL is where its links lead.
func (r *Rule) Alert(uiURL string, started time.Time, values []string, summary, description string) Alert {
	labels := map[string]string{"alertname": r.Name, "severity": r.Severity}
	for i, value := range values {
		if value != "" {
			labels[r.Labels[i]] = value
		}
	}
	return Alert{Labels: labels, StartsAt: started, Annotations: map[string]string{
		"summary": summary, "description": description, "runbook_url": r.runbookURL(uiURL),
		"dashboard_url": strings.TrimSuffix(uiURL, "/") + r.link(labels, started, nil),
	}}
}

//go:embed runbooks
var runbooks embed.FS

// Runbook returns the rule's page, in Markdown.
func (r *Rule) Runbook() ([]byte, error) { return runbooks.ReadFile("runbooks/" + r.Name + ".md") }
