package report

import (
	"context"
	"fmt"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/classify"
)

// A Problem is the failures on one server that share a fingerprint.
type Problem struct {
	// Rank is its place by people affected.
	Rank        int64                `json:"rank"`
	Server      string               `json:"server"`
	Fingerprint string               `json:"fingerprint"`
	Category    classify.Category    `json:"category"`
	Disposition classify.Disposition `json:"disposition"`
	Owner       classify.Owner       `json:"owner"`
	Action      classify.Action      `json:"action"`
	Hint        string               `json:"hint"`
	// Tools holds the three commonest of ToolCount.
	Tools     []string `json:"tools"`
	ToolCount int64    `json:"tool_count"`
	Failures  int64    `json:"failures"`
	// PreviousFailures is nil if too little is known of the period before.
	PreviousFailures *int64    `json:"previous_failures"`
	People           People    `json:"people"`
	FirstSeen        time.Time `json:"first_seen"`
	Example          Example   `json:"example"`
}

// An Example is a problem's latest failure.
type Example struct {
	Time      time.Time `json:"time"`
	Message   string    `json:"message"`
	Status    int       `json:"status,omitempty"`
	TraceID   string    `json:"trace_id,omitempty"`
	RequestID string    `json:"request_id,omitempty"`
}

type problemRow struct {
	Server      string `ch:"server"`
	Fingerprint string `ch:"fingerprint"`
	Category    string `ch:"category"`
	Disposition string `ch:"disposition"`
	Owner       string `ch:"owner"`
	PeopleRow
	Failures  float64   `ch:"failed"`
	Before    float64   `ch:"failed_before"`
	Tools     []string  `ch:"top_tools"`
	ToolCount uint64    `ch:"tool_count"`
	First     time.Time `ch:"first"`
	Last      time.Time `ch:"last_time"`
	Message   string    `ch:"last_message"`
	Hint      string    `ch:"last_hint"`
	Action    string    `ch:"last_action"`
	Status    uint16    `ch:"last_status"`
	TraceID   string    `ch:"last_trace"`
	RequestID string    `ch:"last_request"`

	Rank uint64 `ch:"place"`
	// RankAmongPeers is its place among the new problems, or among the old.
	RankAmongPeers uint64 `ch:"place_among_peers"`
	// Unranked marks the largest problem whose failures mostly name no caller.
	Unranked    bool    `ch:"unranked"`
	AllProblems uint64  `ch:"all_problems"`
	AllFailures float64 `ch:"all_failures"`
}

// queryProblems ranks in SQL, since unmatched text can make a problem of every failure.
func queryProblems(ctx context.Context, conn driver.Conn, request Request, period Period) (rows []problemRow, err error) {
	const order = "ORDER BY greatest(callers, tenants, 1) DESC, failed DESC, server, category, fingerprint, disposition, owner"
	err = conn.Select(ctx, &rows, fmt.Sprintf(`
		SELECT * EXCEPT (last, by_tool) FROM (
			SELECT *,
				last.1 AS last_time, last.2 AS last_message, last.3 AS last_hint, last.4 AS last_action,
				last.5 AS last_status, last.6 AS last_trace, last.7 AS last_request,
				arraySlice(arraySort((name, n) -> (-n, name), by_tool.1, by_tool.2), 1, 3) AS top_tools, length(by_tool.1) AS tool_count,
				row_number() OVER (%[1]s) AS place,
				row_number() OVER (PARTITION BY failed_before = 0 %[1]s) AS place_among_peers,
				toBool(anonymous > failed / 2 AND row_number() OVER (ORDER BY anonymous > failed / 2 DESC, failed DESC, server, category, fingerprint) = 1) AS unranked,
				count() OVER () AS all_problems, sum(failed) OVER () AS all_failures
			FROM (
				SELECT server, fingerprint, category, disposition, owner, %[2]s,
					sumIf(weight, current) AS failed, sumIf(weight, NOT current) AS failed_before, minIf(time, current) AS first,
					sumMapIf([toString(tool)], [weight], current AND tool != '') AS by_tool,
					max((time, message, toString(hint), toString(action), status, trace_id, request_id)) AS last
				FROM (SELECT *, time >= toDateTime(%[3]d) AS current FROM %[4]s AND disposition != 'benign')
				GROUP BY server, fingerprint, category, disposition, owner
				HAVING failed > 0))
		WHERE place <= %[5]d OR failed_before = 0 AND place_among_peers <= %[5]d OR unranked
		ORDER BY place`,
		order, peopleColumns, period.Since.Unix(), request.during(Period{period.before().Since, period.Until}).Failures(), request.Top))
	return rows, err
}

// listProblems also lists the largest problem without callers, wherever it ranks:
// it may have hit more people than any other.
func (r *Report) listProblems(rows []problemRow, top int, zone *time.Location) {
	r.Problems = []Problem{}
	if r.canTellNew() {
		r.New = []Problem{}
	}
	for _, row := range rows {
		r.ProblemCount, r.ProblemFailures = int64(row.AllProblems), round(row.AllFailures)
		p := Problem{
			Rank: int64(row.Rank), Server: row.Server, Fingerprint: row.Fingerprint, Category: classify.Category(row.Category),
			Disposition: classify.Disposition(row.Disposition), Owner: classify.Owner(row.Owner), Action: classify.Action(row.Action), Hint: row.Hint,
			Tools: append([]string{}, row.Tools...), ToolCount: int64(row.ToolCount), Failures: round(row.Failures), People: row.people(),
			FirstSeen: row.First.In(zone), Example: Example{row.Last.In(zone), row.Message, int(row.Status), row.TraceID, row.RequestID},
		}
		if r.New != nil {
			p.PreviousFailures = new(round(row.Before))
			if row.Before == 0 && row.RankAmongPeers <= uint64(top) {
				r.New = append(r.New, p)
			}
		}
		if row.Rank <= uint64(top) || row.Unranked {
			r.Problems = append(r.Problems, p)
		}
	}
}
