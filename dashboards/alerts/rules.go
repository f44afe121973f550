// Package alerts defines each alert rule once, evaluates the rules in serve, and writes them for Grafana.
//
// A rule is SQL that depends on nothing but the views and the time, so Grafana, a restarted
// server and a second one all agree. To add one, list it in Rules, write its steps in sql/ and
// its page in runbooks/.
package alerts

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/internal/query"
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

	// steps name its files in sql/, which see args. There are none for what only serve can see.
	steps []string
	args  args
	// glance is a cheaper rule that has rows when a sudden alert of this one begins.
	glance *Rule
}

type args = map[string]any

// The severities: the first is meant to page.
const (
	Critical = "critical"
	Warning  = "warning"
)

const week = 7 * 24 * time.Hour

var byServer = []string{"server", "tenant"}

// Rules that the evaluator knows by name.
var (
	SourceSilent = &Rule{
		Name: "SourceSilent", Severity: Warning, Every: time.Minute, Labels: []string{"source"},
		Dashboard: dashboards.Pipeline, lookback: week, steps: []string{"silent/alerts"},
	}
	BacklogGrowing    = &Rule{Name: "BacklogGrowing", Severity: Critical, Every: 10 * time.Second, Dashboard: dashboards.Pipeline, lookback: time.Hour}
	EvaluationFailing = &Rule{Name: "EvaluationFailing", Severity: Critical, Every: 10 * time.Second, Dashboard: dashboards.Pipeline, lookback: time.Hour}
)

// These are sent in the form of alerts, and never evaluated.
var (
	TestAlert    = &Rule{Name: "TestAlert", Severity: Critical, Dashboard: dashboards.Overview, lookback: time.Hour}
	WeeklyReport = &Rule{Name: "WeeklyReport", Severity: "info", Dashboard: dashboards.Overview, lookback: week}
	Heartbeat    = &Rule{Name: "Heartbeat", Severity: "none", Dashboard: dashboards.Pipeline, lookback: time.Hour}
)

const (
	unpaid  = query.Failed + " AND category = 'payment_required'"
	limited = query.Failed + " AND category IN ('rate_limited', 'quota_exhausted')"
)

// Rules lists every alert.
var Rules = []*Rule{
	spike("PaymentRequiredSpike", args{"payment": true, "hit": unpaid, "share": "payment_share"}),
	spike("RateLimitSpike", args{"payment": false, "hit": limited, "share": "rate_limit_share"}),
	streak("PaymentRequiredStreak", dashboards.Limits, args{"payment": true, "hit": unpaid, "streak": "payment_streak"}),
	streak("NoSuccessfulCalls", dashboards.Causes, args{"payment": false, "hit": query.Failed, "streak": "failure_streak"}),
	// These spend 2% and 5% of a thirty-day budget in their long windows.
	burn("ErrorBudgetFastBurn", Critical, args{"factor": 14.4, "long": 3600, "recent": 300, "period": "hour"}),
	burn("ErrorBudgetSlowBurn", Warning, args{"factor": 6, "long": 6 * 3600, "recent": 1800, "period": "six hours"}),
	SourceSilent,
	{Name: "DataLost", Severity: Critical, Every: time.Minute, Dashboard: dashboards.Pipeline, lookback: 24 * time.Hour, steps: []string{"gaps/lost"}},
	{Name: "PeriodsSetAside", Severity: Warning, Every: time.Minute, Dashboard: dashboards.Pipeline, lookback: 24 * time.Hour, steps: []string{"gaps/set_aside"}},
	BacklogGrowing, EvaluationFailing, TestAlert, WeeklyReport, Heartbeat,
}

// A spike is a window with too many refusals for its server or its tenant.
func spike(name string, a args) *Rule {
	candidates := []string{"progress", "spike/suspects", "spike/windows"}
	lately := maps.Clone(a)
	lately["recent"] = 90 // The windows of up to a minute that have just ended.
	a["recent"] = 540     // The longest window, and the four minutes for which it counts.
	return &Rule{
		Name: name, Severity: Critical, Every: 10 * time.Second, Needs: 30 * time.Minute, Labels: byServer,
		Dashboard: dashboards.Limits, lookback: time.Hour, args: a,
		glance: &Rule{Name: name, Labels: byServer, steps: candidates, args: lately},
		steps: slices.Concat(candidates, []string{
			"spike/baselines", "spike/spikes", "spike/durations", "spike/confirmed", // Is there one?
			"spike/servers", "spike/tenants", "spike/subjects", // Whose is it?
			"spike/onsets", "spike/alerts",
		}),
	}
}

// A streak is the failures since a server's last success.
func streak(name, dashboard string, a args) *Rule {
	return &Rule{
		Name: name, Severity: Critical, Every: time.Minute, Labels: byServer,
		Dashboard: dashboard, lookback: week, allMethods: true, args: a,
		steps: []string{"streak/suspects", "streak/streaks", "streak/alerts"},
	}
}

// A burn is too many failures of the server or its operator, in a long window and lately.
func burn(name, severity string, a args) *Rule {
	a["hit"] = query.SpendsBudget
	return &Rule{
		Name: name, Severity: severity, Every: time.Minute, Needs: time.Hour, Labels: byServer,
		Dashboard: dashboards.Overview, lookback: 6 * time.Hour, args: a,
		steps: []string{"burn/spent", "progress", "burn/burning", "burn/alerts"},
	}
}

// Find returns the rule of that name, or nil.
func Find(name string) *Rule {
	if i := slices.IndexFunc(Rules, func(r *Rule) bool { return r.Name == name }); i >= 0 {
		return Rules[i]
	}
	return nil
}

// HasSQL reports whether the rule is a query, which Grafana can evaluate too.
func (r *Rule) HasSQL() bool { return len(r.steps) > 0 }

func (r *Rule) isByServer() bool { return slices.Equal(r.Labels, byServer) }

// An Alert is one firing instance of a rule, in Alertmanager's form.
type Alert struct {
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
	StartsAt    time.Time         `json:"startsAt"`
	// Recalled is true of an alert that an earlier process found, until this one finds it too.
	Recalled bool `json:"-"`
}

// Fingerprint identifies an alert by its labels.
func (a Alert) Fingerprint() string {
	return fmt.Sprintf("%016x", xxhash.Sum64String(fmt.Sprintf("%q", a.Labels)))
}

// Alert returns an instance of the rule. values are those of its Labels, and uiURL is where its links lead.
func (r *Rule) Alert(uiURL string, started time.Time, values []string, summary, description string) Alert {
	labels := map[string]string{"alertname": r.Name, "severity": r.Severity}
	for i, value := range values {
		if value != "" {
			labels[r.Labels[i]] = value
		}
	}
	return r.alert(uiURL, started.UTC().Truncate(time.Second), labels, summary, description)
}

func (r *Rule) alert(uiURL string, started time.Time, labels map[string]string, summary, description string) Alert {
	return Alert{Labels: labels, StartsAt: started, Annotations: map[string]string{
		"summary": summary, "description": description, "runbook_url": r.runbookURL(uiURL),
		"dashboard_url": strings.TrimSuffix(uiURL, "/") + r.link(labels, started, nil),
	}}
}
