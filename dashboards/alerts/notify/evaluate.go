// Package notify evaluates the alert rules in serve, and tells receivers.
//
// Not knowing never resolves an alert: while a rule cannot be evaluated, or data waits to be
// counted, what was firing stays firing. When in doubt, a receiver is told twice.
package notify

import (
	"context"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"strconv"
	"time"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/query"
)

// Evaluate returns the alerts of a rule that has SQL, as of a time. Their links lead to uiURL.
func Evaluate(ctx context.Context, conn driver.Conn, rule *alerts.Rule, c *alerts.Config, uiURL string, now time.Time) ([]alerts.Alert, error) {
	// The whole query would skip its reading too, but even planning it is too dear for a quiet server.
	if rule.Needs > 0 {
		if newest, err := query.Newest(ctx, conn); err != nil || now.Sub(newest) > rule.Needs {
			return nil, err
		}
	}
	seconds := strconv.FormatInt(now.Unix(), 10)
	steps, err := rule.Steps(c, seconds)
	if err != nil {
		return nil, err
	}
	for _, step := range steps {
		var count uint64
		if err := conn.QueryRow(ctx, "SELECT count() FROM ("+step+")").Scan(&count); err != nil || count == 0 {
			return nil, err
		}
	}

	sql, err := rule.SQL(c, seconds)
	if err != nil {
		return nil, err
	}
	rows, err := conn.Query(ctx, sql)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var found []alerts.Alert
	for rows.Next() {
		labels := make([]string, len(rule.Labels))
		var summary, description string
		var columns []any
		for i := range labels {
			columns = append(columns, &labels[i])
		}
		if err := rows.Scan(append(columns, &summary, &description, new(float64))...); err != nil {
			return nil, err
		}
		found = append(found, rule.Alert(uiURL, now, labels, summary, description))
	}
	return found, rows.Err()
}
