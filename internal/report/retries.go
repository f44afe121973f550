package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
	"golang.org/x/sync/errgroup"

	"github.com/mcp-faultline/faultline/internal/query"
)

// A Waste is the wasted calls of one client, tool and problem.
type Waste struct {
	Client  string `json:"client"`
	Server  string `json:"server"`
	Tool    string `json:"tool"`
	Problem string `json:"problem"`
	Cause   string `json:"cause"`
	query.Wasted
}

// addRetries needs the report's totals and its problems.
func (r *Report) addRetries(ctx context.Context, conn driver.Conn, scope query.Scope, top int) error {
	r.Wastes, r.Contradicted = []Waste{}, []query.Advice{}
	var list []query.Advice
	reading, ctx := errgroup.WithContext(ctx)
	reading.Go(func() (err error) { r.Retries, err = query.SummarizeRetries(ctx, conn, scope, r.Summary); return })
	if r.Failures > 0 {
		reading.Go(func() (err error) { r.Wastes, err = queryWastes(ctx, conn, scope, top); return })
		// The contradicted come first, and the listed problems are among the rest unless there are thousands.
		reading.Go(func() (err error) { list, err = query.Advise(ctx, conn, scope, MaxTop); return })
	}
	if err := reading.Wait(); err != nil {
		return err
	}
	byProblem := map[string]*query.Advice{}
	for _, a := range list {
		if byProblem[a.Problem] = &a; a.Correction != nil && len(r.Contradicted) < top {
			r.Contradicted = append(r.Contradicted, a)
		}
	}
	for _, problems := range [][]Problem{r.Problems, r.New} {
		for i := range problems {
			problems[i].Advice = byProblem[problems[i].ID]
		}
	}
	return nil
}

func queryWastes(ctx context.Context, conn driver.Conn, scope query.Scope, top int) ([]Waste, error) {
	var rows []struct {
		Client   string  `ch:"client"`
		Server   string  `ch:"server"`
		Tool     string  `ch:"tool"`
		Problem  string  `ch:"problem"`
		Category string  `ch:"cause"`
		Repeated float64 `ch:"repeated"`
		Early    float64 `ch:"early"`
	}
	err := conn.Select(ctx, &rows, fmt.Sprintf("SELECT client, server, tool, problem, cause, repeated, early FROM %s ORDER BY place LIMIT %d", query.WastesIn(scope.Outcomes()), top))
	wastes := make([]Waste, len(rows))
	for i, w := range rows {
		wastes[i] = Waste{w.Client, w.Server, w.Tool, w.Problem, w.Category, query.Wasted{Repeated: round(w.Repeated), Early: round(w.Early)}}
	}
	return wastes, err
}

func outcomes(o query.Outcomes) string {
	var parts []string
	for i, n := range []int64{o.Recovered, o.GaveUp, o.NotRetried, o.Unjudged} {
		if n > 0 {
			parts = append(parts, number(n)+" "+[]string{"recovered", "gave up", "not retried", "unjudged"}[i])
		}
	}
	return strings.Join(parts, ", ")
}

// retryLead says what became of the failures.
func (w writer) retryLead() []phrase {
	fate := say("Outcomes: ", outcomes(w.Outcomes), ".")
	if rate := w.FailedForGoodRate; rate != nil && w.Outcomes.Unjudged == 0 && w.BlindCalls == 0 {
		fate = say(fate, " ", percent(*rate), " of calls failed for good.")
	} else if rate != nil && *rate > 0 {
		fate = say(fate, " At least ", percent(*rate), " of calls failed for good.")
	}
	lead := []phrase{fate}
	if r := w.Recovery; r != nil {
		lead = append(lead, say(fmt.Sprintf("Recovery took %s and %.0f attempts, at the median.", query.Seconds(r.MedianSeconds), r.MedianAttempts)))
	}
	if w.Missed > 0 {
		lead = append(lead, say("Nobody retried ", count(w.Missed, "retryable failure", "retryable failures"), "."))
	}
	reasons := slices.SortedFunc(maps.Keys(w.UnjudgedReasons), func(a, b string) int {
		return cmp.Or(cmp.Compare(w.UnjudgedReasons[b], w.UnjudgedReasons[a]), cmp.Compare(a, b))
	})
	for i, reason := range reasons {
		reasons[i] = fmt.Sprintf("%s (%s)", cmp.Or(query.Reasons[reason], reason), number(w.UnjudgedReasons[reason]))
	}
	if len(reasons) > 0 {
		lead = append(lead, say("Unjudged because ", strings.Join(reasons, "; "), "."))
	}
	return lead
}

// retryFacts are those of a problem's card.
func retryFacts(a *query.Advice) []fact {
	if a == nil || a.Outcomes.Unjudged == a.Failures && a.Evidence.Retries == 0 {
		return nil
	}
	text := outcomes(a.Outcomes) + "."
	if a.Evidence.Retries > 0 {
		text += " " + a.Finding
	}
	return []fact{{"Outcomes", say(text)}}
}

func (w writer) retrySections() (sections []section) {
	if len(w.Contradicted) > 0 {
		s := section{
			Title: "Where retries contradict the cause", Remark: say("Unchanged retries, with a 95% interval. Each problem's page offers the correction."),
			Columns: columns("Server", "Cause", "Classed as", "Behaves as", ">Retries", ">Worked", "Problem", "Example"),
		}
		for _, a := range w.Contradicted {
			s.add(named(a.Server), a.Category, a.Disposition, a.Correction.Disposition, number(int64(a.Evidence.Retries)),
				percent(*a.Evidence.Low)+" to "+percent(*a.Evidence.High), a.Problem, excerpt(a.Message))
		}
		sections = append(sections, s.trimmed())
	}
	if len(w.Wastes) > 0 {
		s := section{
			Title:   "Wasted calls",
			Remark:  say(number(w.Wasted.Repeated), " repeated a fatal failure unchanged, and ", number(w.Wasted.Early), " came before the stated wait was over."),
			Columns: columns("Client", "Server", "Tool", "Cause", ">Repeated", ">Too early"),
		}
		for _, waste := range w.Wastes {
			s.add(named(waste.Client), named(waste.Server), named(waste.Tool), waste.Cause, number(waste.Repeated), number(waste.Early))
		}
		sections = append(sections, s)
	}
	return sections
}
