package report

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/internal/query"
)

// A document is a report in words. Text, Markdown and HTML only lay it out.
type document struct {
	Title string
	// Scope says which calls are meant, Lead how they fared, and Caveats how far to trust that.
	Scope    phrase
	Lead     []phrase
	Caveats  []phrase
	Sections []section
}

type section struct {
	Title   string
	Remark  phrase
	Columns []column
	Rows    [][]phrase
	Cards   []card
}

type column struct {
	Title   string
	Numeric bool
}

// A card describes one problem.
type card struct {
	Rank        int64
	Disposition string
	Title       phrase
	Facts       []fact
}

type fact struct {
	Label string
	Text  phrase
}

// A writer words a report.
type writer struct {
	*Report
	zone *time.Location
}

func (w writer) document() document {
	d := document{Title: "Why MCP calls failed", Scope: w.scope(), Lead: w.lead(), Caveats: w.caveats()}
	if w.Arguments != nil {
		d.Sections = append(d.Sections, w.arguments())
	}
	if w.Previous != nil && w.Failures > 0 {
		d.Sections = append(d.Sections, w.worse(), w.fresh())
	}
	if len(w.Alerts) > 0 {
		d.Sections = append(d.Sections, w.alerts())
	}
	if len(w.Causes) > 0 {
		d.Sections = append(d.Sections, w.causes())
	}
	if len(w.Problems) > 0 {
		d.Sections = append(d.Sections, w.problems())
	}
	d.Sections = append(d.Sections, w.retrySections()...)
	if len(w.Groups) > 0 && w.By != "cause" {
		d.Sections = append(d.Sections, w.groups())
	}
	if len(w.Sources) > 0 {
		d.Sections = append(d.Sections, w.sources())
	}
	return d
}

func (w writer) clock(t time.Time) string {
	return strings.TrimSuffix(t.In(w.zone).Format(time.DateTime), ":00")
}

func (w writer) span(p Period) string { return w.clock(p.Since) + " to " + w.clock(p.Until) }

func (w writer) scope() phrase {
	p := say("Tool calls")
	if w.Method == "all" {
		p = say("Calls of every method")
	} else if w.Method != "" {
		p = say("Calls of ", foreign(w.Method))
	}
	p = say(p, ", ", w.span(w.Period), " ", w.Timezone)
	for _, filter := range slices.Sorted(maps.Keys(w.Filters)) {
		p = say(p, "; ", filter, " ", list(w.Filters[filter], " or "))
	}
	return p
}

func list(names []string, between string) (p phrase) {
	for i, name := range names {
		if i > 0 {
			p = say(p, between)
		}
		p = say(p, named(name))
	}
	return p
}

func totals(s query.Summary, v Visibility) string {
	text := count(s.Calls, "call", "calls") + ", " + count(s.Failures, "failure", "failures")
	switch {
	case v.BlindCalls > 0 && s.Failures > 0:
		return text + " (" + rate(s.FailureRate, v) + "; " + blindness(s, v) + ")"
	case v.BlindCalls > 0:
		return text + " seen (" + blindness(s, v) + ")"
	case s.FailureRate == nil:
		return text + " (no rate)"
	case v.UnratedFailures > 0:
		return text + " (" + percent(*s.FailureRate) + " where successes are reported)"
	}
	return text + " (" + percent(*s.FailureRate) + ")"
}

func (w writer) lead() (lead []phrase) {
	switch {
	case w.Calls == 0 && len(w.Filters) == 0 && w.Method != "all" && slices.ContainsFunc(w.Sources, func(s Source) bool { return s.Calls > 0 }):
		lead = append(lead, say("0 calls. There are calls of other methods, which --method all shows."))
	case w.Calls == 0:
		lead = append(lead, say("0 calls. Check the period and the filters, and that the telemetry is about MCP."))
	case w.Failures == 0:
		lead = append(lead, say(totals(w.Summary, w.Visibility), "."))
	default:
		share := func(n int64) string { return percent(float64(n) / float64(w.Failures)) }
		unknown := say("Cause known for ", share(w.Sure), " of failures, likely for ", share(w.Likely), ", and unknown for ", share(w.NoCause()))
		if w.NoCause() > 0 {
			unknown = say(unknown, ": ", number(w.NoEvidence), " with no evidence, ", number(w.NoCause()-w.NoEvidence), " with text that no rule knows")
		}
		lead = append(lead,
			say(totals(w.Summary, w.Visibility), ": ", number(w.Retryable), " retryable, ", number(w.Fatal), " fatal, ", number(w.Unknown), " unknown."),
			say(unknown, "."))
		lead = append(lead, w.retryLead()...)
	}
	if w.People.atLeast() > 0 {
		lead = append(lead, say("Affected: ", w.People, "."))
	}
	if w.Benign > 0 {
		lead = append(lead, say("Benign, and in no rate: ", count(w.Benign, "handshake or cancellation", "handshakes and cancellations"), "."))
	}
	if p := w.Previous; p != nil {
		return append(lead, say("The period before, from ", w.clock(p.Period.Since), ": ", totals(p.Summary, p.Visibility), "."))
	}
	return append(lead, say("The period before has no calls to compare with."))
}
