package query

import (
	"context"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// A Doubt is a problem whose cause is unknown or only likely.
type Doubt struct {
	// Failure has the problem's id, its server, and the message and the verdict of its latest failure.
	Failure
	Failures float64 `ch:"failed"`
	// AllProblems and AllFailures cover every doubt, listed or not.
	AllProblems uint64  `ch:"all_problems"`
	AllFailures float64 `ch:"all_failures"`
}

// Doubts lists those with the most failures. A person who has said that a cause is unknown has settled it.
func Doubts(ctx context.Context, conn driver.Conn, scope Scope, top int) (doubts []Doubt, err error) {
	problems := scope.Window().Problems("(" + Likely + " OR category = 'unknown' AND NOT (sure AND corrected_by = 'person'))")
	err = conn.Select(ctx, &doubts, fmt.Sprintf(`
		SELECT problem, server, message, category, sure, runner_up, failed, all_problems, all_failures
		FROM %s ORDER BY failed DESC, problem LIMIT %d`, problems, top))
	return doubts, err
}
