package report

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/sink"
)

const (
	// weeklyTop is the length of each list, which keeps the whole within a chat message.
	weeklyTop = 3
	// A problem that had fewer failures than minFixed may merely not have come up again.
	minFixed = 10
)

// A fixedRow is a problem of the week before that has not come back.
type fixedRow struct {
	Server   string  `ch:"server"`
	Category string  `ch:"category"`
	Message  string  `ch:"message"`
	Failures float64 `ch:"failed"`
}

// Weekly words the week that ended at until, for a message: a line of totals, and then
// what got worse, what is new, what was fixed and what to fix next.
func Weekly(ctx context.Context, store *sink.Store, until time.Time) (summary, text string, err error) {
	request := Request{Scope: query.Scope{Since: until.AddDate(0, 0, -7), Until: until}, By: "server", Top: weeklyTop, Now: until}
	r, err := Build(ctx, store, request)
	if err != nil {
		return "", "", err
	}
	week := request.during(r.Period)
	var fixed []fixedRow
	// A server that nobody called has fixed nothing.
	err = store.Conn.Select(ctx, &fixed, fmt.Sprintf(`
		SELECT server, category, message, failed FROM %s
		WHERE failed >= %d AND problem GLOBAL NOT IN (SELECT problem FROM %s) AND server GLOBAL IN (SELECT server FROM %s AND category = 'ok')
		ORDER BY place LIMIT %d`, request.during(r.Period.before()).Window().Problems("true"), minFixed, week.Failures(), week.Calls(0), weeklyTop))
	if err != nil {
		return "", "", err
	}
	var lists [4][]string
	for _, c := range r.Worse {
		lists[0] = append(lists[0], fmt.Sprintf("%s%s: from %s to %s", named(c.Name), unlessEmpty(", ", string(c.Cause)), number(c.PreviousFailures), count(c.Failures, "failure", "failures")))
	}
	for _, p := range r.New {
		var version string
		err := store.Conn.QueryRow(ctx, "SELECT argMin(version, time) FROM "+week.Failures()+" AND problem = "+query.Quote(p.ID)).Scan(&version)
		if err != nil {
			return "", "", err
		}
		lists[1] = append(lists[1], p.brief()+", since "+p.FirstSeen.Format("Jan 2")+unlessEmpty(" and version ", visible(version)))
	}
	for _, p := range fixed {
		lists[2] = append(lists[2], brief(p.Server, p.Category, p.Message)+", which had "+count(round(p.Failures), "failure", "failures"))
	}
	for _, p := range r.Problems[:min(len(r.Problems), weeklyTop)] {
		lists[3] = append(lists[3], p.brief()+", which hit "+p.People.String()+"."+unlessEmpty(" ", visible(p.Hint)))
	}

	var parts []string
	for i, title := range []string{"What got worse", "What is new", "What was fixed", "The fixes that would help most people"} {
		switch unknown := []bool{r.Previous == nil, r.New == nil, r.Previous == nil || r.DetailSince != nil, false}[i]; {
		case len(lists[i]) > 0:
			parts = append(parts, strings.Join(slices.Concat([]string{title + ":"}, lists[i]), "\n- "))
		case unknown:
			parts = append(parts, title+": too little is known of the week before to tell.")
		default:
			parts = append(parts, title+": nothing.")
		}
	}
	for _, caveat := range (writer{r, until.Location()}).caveats() {
		parts = append(parts, caveat.String())
	}
	return "The week to " + until.Format("Jan 2") + ": " + totals(r.Summary, r.Visibility), strings.Join(parts, "\n\n"), nil
}

func (p Problem) brief() string {
	cause := string(p.Category)
	if !p.Sure && cause != "unknown" {
		cause = "likely " + cause
	}
	return brief(p.Server, cause, p.Example.Message)
}

func brief(server, cause, message string) string {
	if message != "" {
		message = " (“" + runewidth.Truncate(visible(message), 80, "…") + "”)"
	}
	return named(server).String() + ", " + cause + message
}

func unlessEmpty(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
