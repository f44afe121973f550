package alerts

import (
	"cmp"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/mcp-faultline/faultline/internal/query"
)

//go:embed sql
var sqlFiles embed.FS

var templates = template.Must(template.New("").Option("missingkey=error").ParseFS(sqlFiles, "sql/*.sql"))

// MaxAlerts bounds one rule's alerts, since outsiders can choose servers' names.
const MaxAlerts = 50

// SQL returns the rule's query at a time, which is SQL for Unix seconds. Each row is an alert:
// the rule's Labels, then summary, description and a positive value.
func (r *Rule) SQL(c *Config, now string) (string, error) { return r.render(r.file+".sql", c, now) }

// Steps returns the query's first steps, cheapest first. If one has no rows, neither has the whole.
func (r *Rule) Steps(c *Config, now string) (steps []string, err error) {
	for _, name := range []string{r.file + ".suspects", r.file + ".confirmed"} {
		if templates.Lookup(name) != nil {
			sql, err := r.render(name, c, now)
			if err != nil {
				return nil, err
			}
			steps = append(steps, sql)
		}
	}
	return steps, nil
}

var commentsAndBlankLines = regexp.MustCompile(`(?m)^[ \t]*(--.*)?\n`)

func (r *Rule) render(name string, c *Config, now string) (string, error) {
	var sql strings.Builder
	err := templates.ExecuteTemplate(&sql, name, ruleQuery{r, c, now, r.args})
	return strings.TrimSpace(commentsAndBlankLines.ReplaceAllString(sql.String(), "")), err
}

// A ruleQuery is what the templates in sql/ see.
type ruleQuery struct {
	rule   *Rule
	config *Config
	Now    string
	Args   map[string]any
}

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
