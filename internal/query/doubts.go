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
	err = conn.Select(ctx, &doubts, fmt.Sprintf(`
		SELECT problem, server, latest.1 AS message, latest.2 AS category, latest.3 AS sure, latest.4 AS runner_up, latest.5 AS corrected_by, latest.6 AS template,
			failed, count() OVER () AS all_problems, sum(failed) OVER () AS all_failures
		FROM (
			SELECT problem, server, sum(weight) AS failed,
				argMax((message, toString(category), sure, toString(runner_up), toString(corrected_by), toString(template)), time) AS latest
			FROM %s AND (%s OR %s AND category = 'unknown' AND NOT (sure AND corrected_by = 'person'))
			GROUP BY problem, server)
		ORDER BY failed DESC, problem LIMIT %d`, scope.Failures(), Likely, Failed, top))
	return doubts, err
}
