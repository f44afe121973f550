package report

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/internal/query"
)

const byArgument = "argument"

// groupedBy is the dimension of a report's groups. Successes name no argument, so a report by argument has its tools'.
func groupedBy(by string) string {
	if by == byArgument {
		return "tool"
	}
	return by
}

// An Argument is one that a tool rejected.
type Argument struct {
	Server string `json:"server"`
	Tool   string `json:"tool"`
	// Name is empty for the failures whose error names none.
	Name     string `json:"argument"`
	Failures int64  `json:"failures"`
	People   People `json:"people"`
	// Retried counts the failures whose next try was seen, and Fixed those where it succeeded.
	Retried   int64    `json:"retried"`
	Fixed     int64    `json:"fixed"`
	FixedRate *float64 `json:"fixed_rate"`
	Example   string   `json:"example"`
}

func queryArguments(ctx context.Context, conn driver.Conn, scope query.Scope, top int) ([]Argument, error) {
	var rows []struct {
		Server   string  `ch:"server"`
		Tool     string  `ch:"tool"`
		Name     string  `ch:"argument"`
		Failures float64 `ch:"failed"`
		query.PeopleRow
		Retried uint64 `ch:"tried"`
		Fixed   uint64 `ch:"fixed"`
		Example string `ch:"example"`
	}
	err := conn.Select(ctx, &rows, fmt.Sprintf("SELECT * EXCEPT place FROM %s ORDER BY place LIMIT %d", query.ArgumentsIn(scope.Outcomes()), top))
	arguments := make([]Argument, len(rows))
	for i, a := range rows {
		arguments[i] = Argument{a.Server, a.Tool, a.Name, round(a.Failures), peopleIn(a.PeopleRow), int64(a.Retried), int64(a.Fixed), nil, a.Example}
		if a.Retried > 0 {
			arguments[i].FixedRate = new(float64(a.Fixed) / float64(a.Retried))
		}
	}
	return arguments, err
}

func (w writer) arguments() section {
	s := section{Title: "By argument", Remark: say("No call was seen to be refused for its arguments.")}
	if len(w.Arguments) == 0 {
		return s
	}
	s.Remark = say("The arguments that callers got wrong, as the errors name them, and how often the next try succeeded.")
	s.Columns = columns("Tool", "Argument", ">Failures", ">People", ">Tried again", ">Fixed", "Example")
	for _, a := range w.Arguments {
		s.add(w.key(Key{a.Server, a.Tool}), named(a.Name), number(a.Failures), a.People.headcount(), number(a.Retried), optionalPercent(a.FixedRate), excerpt(a.Example))
	}
	return s
}

func (r *Report) argumentsCSV(b *bytes.Buffer) error {
	rows := [][]string{{"server", "tool", "argument", "failures", "callers", "tenants", "anonymous_failures", "retried", "fixed", "fixed_rate", "example"}}
	for _, a := range r.Arguments {
		rows = append(rows, []string{
			inert(a.Server), inert(a.Tool), inert(a.Name), whole(a.Failures), whole(a.People.Callers), whole(a.People.Tenants), whole(a.People.AnonymousFailures),
			whole(a.Retried), whole(a.Fixed), fraction(a.FixedRate, Visibility{}), inert(a.Example),
		})
	}
	return csv.NewWriter(b).WriteAll(rows)
}
