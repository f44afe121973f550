package report

import (
	"context"
	"fmt"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/query"
)

// A Problem is the failures on one server that share a fingerprint.
type Problem struct {
	ID string `json:"id"`
	// Rank is its place by people affected.
	Rank        int64                `json:"rank"`
	Server      string               `json:"server"`
	Fingerprint string               `json:"fingerprint"`
	Category    classify.Category    `json:"category"`
	Disposition classify.Disposition `json:"disposition"`
	Owner       classify.Owner       `json:"owner"`
	Action      classify.Action      `json:"action"`
	Hint        string               `json:"hint"`
	// The verdict is that of the latest failure. Confidence is nil if a release without one stored it.
	Confidence *float64          `json:"confidence"`
	Sure       bool              `json:"sure"`
	RunnerUp   classify.Category `json:"runner_up,omitempty"`
	// Correction is what gave it its verdict, if a person or a model did.
	Correction *correction.Correction `json:"correction,omitempty"`
	// Tools holds the three commonest of ToolCount.
	Tools     []string `json:"tools"`
	ToolCount int64    `json:"tool_count"`
	Failures  int64    `json:"failures"`
	// PreviousFailures is nil if too little is known of the period before.
	PreviousFailures *int64 `json:"previous_failures"`
	People           People `json:"people"`
	// FirstSeen is its oldest failure that is still kept, also before the period.
	FirstSeen time.Time `json:"first_seen"`
	New       bool      `json:"new"`
	Example   Example   `json:"example"`
	// Advice has its outcomes, and what its retries showed.
	Advice *query.Advice `json:"advice,omitempty"`
}

// An Example is a problem's latest failure.
type Example struct {
	Time      time.Time `json:"time"`
	Message   string    `json:"message"`
	Status    int       `json:"status,omitempty"`
	TraceID   string    `json:"trace_id,omitempty"`
	RequestID string    `json:"request_id,omitempty"`
}

// A problemRow is a row of query.Window.Problems.
type problemRow struct {
	ID          string `ch:"problem"`
	Server      string `ch:"server"`
	Fingerprint string `ch:"fingerprint"`
	Category    string `ch:"category"`
	Disposition string `ch:"disposition"`
	Owner       string `ch:"owner"`
	query.PeopleRow
	Failures    float64   `ch:"failed"`
	Before      float64   `ch:"failed_before"`
	Tools       []string  `ch:"top_tools"`
	ToolCount   uint64    `ch:"tool_count"`
	First       time.Time `ch:"first_seen"`
	New         bool      `ch:"is_new"`
	Last        time.Time `ch:"last_seen"`
	Message     string    `ch:"message"`
	Hint        string    `ch:"hint"`
	Action      string    `ch:"action"`
	Status      uint16    `ch:"status"`
	TraceID     string    `ch:"trace_id"`
	RequestID   string    `ch:"request_id"`
	Confidence  *float64  `ch:"confidence"`
	Sure        bool      `ch:"sure"`
	RunnerUp    string    `ch:"runner_up"`
	CorrectedBy string    `ch:"corrected_by"`

	Rank uint64 `ch:"place"`
	// RankAmongPeers is its place among the new problems, or among the old.
	RankAmongPeers uint64  `ch:"place_among_peers"`
	Unranked       bool    `ch:"unranked"`
	AllProblems    uint64  `ch:"all_problems"`
	AllFailures    float64 `ch:"all_failures"`
}

// queryProblems ranks in SQL, since unmatched text can make a problem of every failure.
func queryProblems(ctx context.Context, conn driver.Conn, request Request, period Period) (rows []problemRow, canTellNew bool, err error) {
	w := request.during(period).Window()
	w.Before = query.DateTime(period.before().Since)
	if err := conn.QueryRow(ctx, "SELECT toBool("+w.CanTellNew()+")").Scan(&canTellNew); err != nil {
		return nil, false, err
	}
	err = conn.Select(ctx, &rows, fmt.Sprintf("SELECT * FROM %s WHERE %s OR is_new AND place_among_peers <= %d ORDER BY place",
		w.Problems("true"), query.Listed(request.Top), request.Top))
	return rows, canTellNew, err
}

func (r *Report) listProblems(rows []problemRow, canTellNew bool, request Request) {
	top, zone := request.Top, request.Now.Location()
	r.Problems = []Problem{}
	if canTellNew {
		r.New = []Problem{}
	}
	for _, row := range rows {
		r.ProblemCount, r.ProblemFailures = int64(row.AllProblems), round(row.AllFailures)
		p := Problem{
			ID: row.ID, Rank: int64(row.Rank), Server: row.Server, Fingerprint: row.Fingerprint, Category: classify.Category(row.Category),
			Disposition: classify.Disposition(row.Disposition), Owner: classify.Owner(row.Owner), Action: classify.Action(row.Action), Hint: row.Hint,
			Confidence: row.Confidence, Sure: row.Sure, RunnerUp: classify.Category(row.RunnerUp),
			Tools: append([]string{}, row.Tools...), ToolCount: int64(row.ToolCount), Failures: round(row.Failures), People: peopleIn(row.PeopleRow),
			FirstSeen: row.First.In(zone), New: row.New, Example: Example{row.Last.In(zone), row.Message, int(row.Status), row.TraceID, row.RequestID},
		}
		if request.Book != nil {
			persons, models := request.Book.For(row.ID)
			p.Correction = map[correction.Author]*correction.Correction{correction.Person: persons, correction.Model: models}[correction.Author(row.CorrectedBy)]
		}
		if canTellNew && r.DetailSince == nil {
			p.PreviousFailures = new(round(row.Before))
		}
		if row.New && row.RankAmongPeers <= uint64(top) {
			r.New = append(r.New, p)
		}
		if row.Rank <= uint64(top) || row.Unranked {
			r.Problems = append(r.Problems, p)
		}
	}
}
