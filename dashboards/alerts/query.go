package alerts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/internal/query"
)

// MaxAlerts bounds one rule's alerts, since outsiders can choose servers' names.
const MaxAlerts = 50

// These are in seconds.
const (
	// lateness is how far a source's data may be behind the clock, and still be judged as if it were new.
	lateness = 360
	// longestCall is how long before its end a call is looked for.
	longestCall = 900
)

// A ruleQuery is what the templates in sql/ see.
type ruleQuery struct {
	rule   *Rule
	config *Config
	Now    string
	Args   map[string]any
	// Previous is the name of the step before.
	Previous string
	// Stepwise says that each step is a query of its own, and so can name another at no cost.
	Stepwise bool
}

func (ruleQuery) Lateness() int { return lateness }

func (ruleQuery) LongestCall() int { return longestCall }

// Earliest is the start of the first call that can have ended in the rule's recent seconds.
func (q ruleQuery) Earliest() string { return q.Ago(q.Args["recent"].(int) + lateness + longestCall) }

func (ruleQuery) MaxAlerts() int { return MaxAlerts }

func (q ruleQuery) Silence() int { return int(cmp.Or(q.config.Silence, 10*time.Minute).Seconds()) }

// Ago is the time some seconds before now.
func (q ruleQuery) Ago(seconds int) string { return fmt.Sprintf("%s - %d", q.Now, seconds) }

// HourOf is the start of the hour that it was then.
func (q ruleQuery) HourOf(seconds int) string {
	return fmt.Sprintf("intDiv(%s, 3600) * 3600", q.Ago(seconds))
}

// Included is the condition that a row is not excluded.
func (q ruleQuery) Included() string {
	conditions := []string{"true"}
	for _, e := range q.config.Exclude {
		if e.covers(q.rule) {
			conditions = append(conditions, "NOT "+matching(
				"environment", e.Environment, "source", e.Source, "server", e.Server, "tenant", e.Tenant, "category", string(e.Category)))
		}
	}
	return strings.Join(conditions, " AND ")
}

// Apart is a row's tenant if that is judged apart from the rest of its server, and else empty.
func (q ruleQuery) Apart() string {
	conditions := []string{"false"}
	for _, o := range q.config.Overrides {
		if o.Tenant != "" {
			conditions = append(conditions, matching("server", o.Server, "tenant", o.Tenant))
		}
	}
	return "if(" + strings.Join(conditions, " OR ") + ", toString(tenant), '')"
}

// Setting is a threshold's value for the columns server and apart. The narrowest override wins.
func (q ruleQuery) Setting(name string) (string, error) {
	general, ok := q.config.Thresholds.settings()[name]
	if !ok {
		return "", fmt.Errorf("there is no threshold %q", name)
	}
	narrowness := func(o Override) int { return 2*min(len(o.Tenant), 1) + min(len(o.Server), 1) }
	var cases string
	for _, o := range slices.SortedStableFunc(slices.Values(q.config.Overrides), func(a, b Override) int { return narrowness(b) - narrowness(a) }) {
		if value := o.settings()[name].value; value != 0 {
			cases += fmt.Sprintf("%s, %v, ", matching("server", o.Server, "apart", o.Tenant), value)
		}
	}
	if cases == "" {
		return fmt.Sprint(cmp.Or(general.value, general.byDefault)), nil
	}
	return fmt.Sprintf("multiIf(%s%v)", cases, cmp.Or(general.value, general.byDefault)), nil
}

// matching takes columns and their values by turns, and passes over the empty values.
func matching(pairs ...string) string {
	conditions := []string{"true"}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			conditions = append(conditions, pair[0]+" = "+query.Quote(pair[1]))
		}
	}
	return "(" + strings.Join(conditions, " AND ") + ")"
}
