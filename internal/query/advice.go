package query

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/classify"
)

//go:embed evidence.sql
var evidenceSQL string

// EnoughTrials is how many independent retries it takes to say anything of a problem.
const EnoughTrials = 10

// Contradicted is true of a row of EvidenceIn whose retries say that its disposition should be another.
const Contradicted = `observed NOT IN ('', disposition)`

// EvidenceIn is a subquery with a row for each problem in a selection of the view outcomes.
func EvidenceIn(outcomes string) string {
	return "(" + strings.NewReplacer("{outcomes}", outcomes, "{fate}", fateColumns, "{enough}", strconv.Itoa(EnoughTrials)).
		Replace(comments.ReplaceAllString(evidenceSQL, "")) + ")"
}

// Advice says whether to retry a problem's failures, and why. docs/retries.md describes its fields.
type Advice struct {
	Problem     string               `json:"problem"`
	Server      string               `json:"server"`
	Fingerprint string               `json:"fingerprint"`
	Message     string               `json:"message"`
	Category    classify.Category    `json:"category"`
	Disposition classify.Disposition `json:"disposition"`
	// Retry is nil if neither the cause nor the retries can tell.
	Retry *bool `json:"retry"`
	// WaitSeconds is the wait that its failures state, or else that of the retries that worked.
	WaitSeconds *float64 `json:"wait_seconds"`
	// Basis is "observed" where retries decided, and otherwise "taxonomy".
	Basis    string `json:"basis"`
	Failures int64  `json:"failures"`
	Fate
	Evidence Evidence `json:"evidence"`
	// Finding is the evidence in a sentence or two.
	Finding string `json:"finding"`
	// Correction is nil unless the retries contradict the disposition. It is only ever offered.
	Correction *Suggestion `json:"correction"`
}

// Evidence is how the retries went that changed nothing and kept to any stated wait.
type Evidence struct {
	Retries uint64 `json:"retries"`
	Worked  uint64 `json:"worked"`
	// Share lies between Low and High with 95% confidence. They are nil without a retry.
	Share *float64 `json:"share"`
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`
	// WaitSeconds is the median wait of those that worked.
	WaitSeconds *float64 `json:"wait_seconds"`
	ByWait      []Band   `json:"by_wait"`
}

// A Band is the retries that waited from FromSeconds up to the next of 1, 10, 60 and 600.
type Band struct {
	FromSeconds uint32 `json:"from_seconds"`
	Retries     uint64 `json:"retries"`
	Worked      uint64 `json:"worked"`
}

// A Suggestion is the body of a request that corrects a problem.
type Suggestion struct {
	Category    classify.Category    `json:"category"`
	Disposition classify.Disposition `json:"disposition"`
}

// Advise lists a scope's problems, or just the named ones: the contradicted first, and then the largest.
func Advise(ctx context.Context, conn driver.Conn, scope Scope, top int, problems ...string) ([]Advice, error) {
	rows, err := conn.Query(ctx, fmt.Sprintf(`
		SELECT problem, server, fingerprint, message, category, disposition, observed, trials, failed, verdicts, repeated, early, missed,
			tried, worked, share, low, high, wait, stated_wait, tried_by_wait, worked_by_wait
		FROM %s ORDER BY %s DESC, failed DESC, problem LIMIT %d`, EvidenceIn(scope.Outcomes()+" AND "+Among("problem", problems)), Contradicted, top))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	list := []Advice{}
	for rows.Next() {
		var (
			a             Advice
			e             = &a.Evidence
			observed      classify.Disposition
			trials        uint64
			failed        float64
			fate          fateRow
			tried, worked map[uint32]uint64
		)
		err := rows.Scan(&a.Problem, &a.Server, &a.Fingerprint, &a.Message, (*string)(&a.Category), (*string)(&a.Disposition), (*string)(&observed), &trials,
			&failed, &fate.Verdicts, &fate.Repeated, &fate.Early, &fate.Missed,
			&e.Retries, &e.Worked, &e.Share, &e.Low, &e.High, &e.WaitSeconds, &a.WaitSeconds, &tried, &worked)
		if err != nil {
			return nil, err
		}
		a.Failures, a.Fate, e.ByWait = whole(failed), fate.fate(whole(failed), false), []Band{}
		for _, from := range slices.Sorted(maps.Keys(tried)) {
			e.ByWait = append(e.ByWait, Band{from, tried[from], worked[from]})
		}
		a.decide(observed)
		a.Finding = a.finding(trials)
		list = append(list, a)
	}
	return list, rows.Err()
}

// decide lets what was observed, if anything, outrank the taxonomy.
func (a *Advice) decide(observed classify.Disposition) {
	if a.Basis = "taxonomy"; observed != "" {
		a.Basis = "observed"
	}
	if observed != "" && observed != a.Disposition {
		a.Correction = &Suggestion{a.Category, observed}
	}
	disposition := cmp.Or(observed, a.Disposition)
	if disposition != classify.DispositionUnknown {
		a.Retry = new(disposition == classify.Retryable)
	}
	if a.WaitSeconds = cmp.Or(a.WaitSeconds, a.Evidence.WaitSeconds); disposition != classify.Retryable {
		a.WaitSeconds = nil
	}
}

func (a *Advice) finding(trials uint64) string {
	e := a.Evidence
	if e.Retries == 0 {
		return "No unchanged retry was seen that could put it to the test."
	}
	text := fmt.Sprintf("An unchanged retry worked in %d of %d cases (%.0f%% to %.0f%%, at 95%% confidence)", e.Worked, e.Retries, math.Floor(*e.Low*100), math.Ceil(*e.High*100))
	if e.WaitSeconds != nil {
		text += ", typically after " + Seconds(*e.WaitSeconds)
	}
	switch {
	case a.Correction != nil && a.Disposition == classify.DispositionUnknown:
		return fmt.Sprintf("%s. So it behaves as %s.", text, a.Correction.Disposition)
	case a.Correction != nil:
		return fmt.Sprintf("%s. It is classed as %s, but behaves as %s.", text, a.Disposition, a.Correction.Disposition)
	case trials < EnoughTrials:
		return text + ". That is too little to go by."
	}
	return text + "."
}

// Seconds words a wait.
func Seconds(seconds float64) string {
	d := time.Duration(seconds * float64(time.Second))
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < 10*time.Second:
		return d.Round(100 * time.Millisecond).String()
	}
	return d.Round(time.Second).String()
}
