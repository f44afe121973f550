package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/chart"
	"github.com/mcp-faultline/faultline/internal/query"
)

// A phrase is a run of text in which what outsiders wrote is marked, so that each format can fence it in.
type phrase []word

type word struct {
	Text    string
	Foreign bool
}

// foreign is a name or a message from the telemetry.
type foreign string

// say joins phrases, foreign text and anything printable.
func say(parts ...any) (p phrase) {
	for _, part := range parts {
		switch part := part.(type) {
		case phrase:
			p = append(p, part...)
		case foreign:
			p = append(p, word{visible(string(part)), true})
		default:
			p = append(p, word{Text: visible(fmt.Sprint(part))})
		}
	}
	return p
}

func (p phrase) String() string {
	var b strings.Builder
	for _, w := range p {
		b.WriteString(w.Text)
	}
	return b.String()
}

// steers is true of the characters that move a cursor, start a terminal's escape or reorder a line.
func steers(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// visible makes text one line, in which nothing steers.
func visible(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t':
			b.WriteByte(' ')
		case steers(r):
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

const unnamed = "(not stated)"

func named(name string) phrase {
	if name == "" {
		return say(unnamed)
	}
	return say(foreign(name))
}

func number(n int64) string { return chart.Number(float64(n), dashboards.Count) }

func count(n int64, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return number(n) + " " + many
}

func percent(share float64) string { return chart.Number(share, dashboards.Share) }

// nothing fills a cell that has no figure.
const nothing = "-"

func optionalPercent(share *float64) string {
	if share == nil {
		return nothing
	}
	return percent(*share)
}

// rate is a lower bound if some tool errors could not be seen, and then never a clean zero.
func rate(share *float64, v Visibility) string {
	switch {
	case share == nil || v.BlindCalls == 0:
		return optionalPercent(share)
	case *share < 0.0001:
		return "?"
	}
	return "≥" + percent(*share)
}

func blindness(s query.Summary, v Visibility) string {
	if v.BlindCalls < s.Calls-s.Failures-s.Benign {
		return "cannot see tool errors in " + count(v.BlindCalls, "call", "calls")
	}
	return "cannot see tool errors"
}

// headcount is the people of a table's cell.
func (p People) headcount() string {
	switch {
	case p.atLeast() == 0:
		return nothing
	case p.Callers == 0 && p.Tenants == 0:
		return "?"
	case p.AnonymousFailures > 0:
		return "≥" + number(p.atLeast())
	}
	return number(p.Callers)
}

func (p People) String() string {
	who := count(p.Callers, "person", "people")
	if p.Callers == 0 {
		who = "callers not known"
	} else if p.AnonymousFailures > 0 {
		who = "at least " + who
	}
	if p.Tenants > 0 {
		who += " in " + count(p.Tenants, "tenant", "tenants")
	}
	return who
}
