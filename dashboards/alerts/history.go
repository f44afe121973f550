package alerts

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/internal/query"
)

// An Episode is one time that an alert fired: a row of the view alerts.
type Episode struct {
	Name     string `ch:"name" json:"name"`
	Severity string `ch:"severity" json:"severity"`
	// Server, Tenant and Source are its labels, and empty where it had none.
	Server  string    `ch:"server" json:"server,omitempty"`
	Tenant  string    `ch:"tenant" json:"tenant,omitempty"`
	Source  string    `ch:"source" json:"source,omitempty"`
	Started time.Time `ch:"started" json:"started"`
	// Ended is nil while it fires. LastSeen is its end, or else when it was last recorded as firing.
	Ended    *time.Time `ch:"ended" json:"ended"`
	LastSeen time.Time  `ch:"last_seen" json:"last_seen"`
	// Summary and Description are its last words. They name no tenant but its own.
	Summary     string `ch:"summary" json:"summary"`
	Description string `ch:"description" json:"description"`
}

// MaxHistory is the most episodes that History returns.
const MaxHistory = 1000

// History lists the alerts that fired in a scope, the latest first.
func History(ctx context.Context, conn driver.Conn, scope query.Scope) ([]Episode, error) {
	episodes := []Episode{}
	err := conn.Select(ctx, &episodes, fmt.Sprintf("SELECT * FROM alerts(%s) WHERE %s ORDER BY started DESC, name, server, tenant, source LIMIT %d",
		scope.Range(), concerning(scope), MaxHistory))
	return episodes, err
}

// concerning is the condition that an alert belongs to a scope. A tenant's scope has only the
// alerts with its label: even one for a whole server tells of other tenants' calls.
func concerning(scope query.Scope) string {
	conditions := []string{query.Among("server", scope.Names["server"]), query.Among("tenant", scope.Names["tenant"])}
	// Alerts have no label for the other filters, so those keep the alerts on whoever has such calls.
	if slices.ContainsFunc(query.Filters, func(f string) bool { return !slices.Contains(byServer, f) && len(scope.Names[f]) > 0 }) {
		conditions = append(conditions, `has((SELECT groupUniqArrayArray(CAST([(server, tenant, ''), (server, '', ''), ('', '', source)], 'Array(Tuple(String, String, String))'))
			FROM `+scope.Calls(0)+"), (server, tenant, source))")
	}
	return strings.Join(conditions, " AND ")
}

// Link is the path, on the UI address, of the dashboard that shows the calls that fired it.
func (e Episode) Link() string {
	rule := Find(e.Name)
	if rule == nil {
		return "/"
	}
	return rule.link(e.labels(), e.Started, e.Ended)
}

func (e Episode) labels() map[string]string {
	labels := map[string]string{"alertname": e.Name, "severity": e.Severity}
	for name, value := range map[string]string{"server": e.Server, "tenant": e.Tenant, "source": e.Source} {
		if value != "" {
			labels[name] = value
		}
	}
	return labels
}
