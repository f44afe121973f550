package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards"
)

func (w writer) key(k Key) phrase {
	switch {
	case isVerdict(w.By):
		return say(k.Name)
	case k.Server != "":
		return say(foreign(k.Server), " / ", named(k.Name))
	}
	return named(k.Name)
}

func heading(dimension string) string { return strings.ToUpper(dimension[:1]) + dimension[1:] }

// columns are numeric where the title starts with >.
func columns(titles ...string) (columns []column) {
	for _, title := range titles {
		title, numeric := strings.CutPrefix(title, ">")
		columns = append(columns, column{title, numeric})
	}
	return columns
}

func (s *section) add(cells ...any) {
	row := make([]phrase, len(cells))
	for i, cell := range cells {
		row[i] = say(cell)
	}
	s.Rows = append(s.Rows, row)
}

// trimmed drops the columns that have nothing to say.
func (s section) trimmed() section {
	for i := len(s.Columns) - 1; i > 0; i-- {
		if !slices.ContainsFunc(s.Rows, func(row []phrase) bool { text := row[i].String(); return text != "" && text != nothing }) {
			s.Columns = slices.Delete(s.Columns, i, i+1)
			for j := range s.Rows {
				s.Rows[j] = slices.Delete(s.Rows[j], i, i+1)
			}
		}
	}
	return s
}

func (w writer) worse() section {
	s := section{Title: "What got worse"}
	if len(w.Worse) == 0 {
		s.Remark = say("Nothing rose by more than chance explains.")
		return s
	}
	s.Columns = columns(heading(w.By), "Cause", ">Rate before", ">Rate now", ">Failures before", ">Failures now", ">People")
	for _, c := range w.Worse {
		cause := cmp.Or(string(c.Cause), "several")
		if w.By == "cause" {
			cause = ""
		}
		s.add(w.key(c.Key), cause, optionalPercent(c.PreviousRate), optionalPercent(c.Rate), number(c.PreviousFailures), number(c.Failures), c.People.headcount())
	}
	return s.trimmed()
}

func (w writer) fresh() section {
	s := section{Title: "What is new"}
	switch {
	case w.New == nil:
		s.Remark = say("Too little is known of the period before to tell.")
	case len(w.New) == 0:
		s.Remark = say("Every problem had been seen before this period.")
	default:
		s.Remark = say("Problems that were first seen in this period.")
		s.Columns = columns("Server", "Cause", ">Failures", ">People", "First seen", "Example")
		for _, p := range w.New {
			s.add(named(p.Server), p.Category, number(p.Failures), p.People.headcount(),
				p.FirstSeen.In(w.zone).Format("Jan 2 15:04"), excerpt(p.Example.Message))
		}
	}
	return s.trimmed()
}

func excerpt(message string) foreign { return foreign(runewidth.Truncate(message, 60, "…")) }

func (g Group) rateBefore() string {
	if g.Previous == nil {
		return nothing
	}
	return rate(g.Previous.FailureRate, g.Previous.Visibility)
}

func (w writer) causes() section {
	s := section{Title: "Causes", Columns: columns("Cause", "Kind", "Owner", ">Count", ">People", ">Of calls", ">Before", "Note")}
	for _, g := range w.Causes {
		var kinds []string
		for i, n := range []int64{g.Retryable, g.Fatal, g.Unknown, g.Benign} {
			if n > 0 {
				kinds = append(kinds, []string{"retryable", "fatal", "unknown", "benign"}[i])
			}
		}
		notes := g.note()
		if g.Likely > 0 {
			notes = strings.TrimSuffix(number(g.Likely)+" likely, not sure; "+notes, "; ")
		}
		if g.Failures == 0 {
			s.add(g.Name, strings.Join(kinds, ", "), nothing, number(g.Calls), nothing, nothing, nothing, "")
		} else {
			s.add(g.Name, strings.Join(kinds, ", "), g.Owner, number(g.Calls), g.People.headcount(), optionalPercent(g.FailureRate), g.rateBefore(), notes)
		}
	}
	return s.trimmed()
}

func (w writer) groups() section {
	s := section{Title: "By " + w.By, Columns: columns(heading(w.By), ">Calls", ">Failures", ">People", ">Rate", ">Before", "Main cause", "Note")}
	add := func(name phrase, g Group) {
		calls := number(g.Calls)
		if isVerdict(w.By) {
			calls = nothing
		}
		s.add(name, calls, number(g.Failures), g.People.headcount(), rate(g.FailureRate, g.Visibility), g.rateBefore(), g.Cause, g.note())
	}
	for _, g := range w.Groups {
		add(w.key(g.Key), g)
	}
	if w.Rest != nil {
		add(say("(", number(int64(w.Rest.Groups)), " more)"), Group{Summary: w.Rest.Summary, Visibility: w.Rest.Visibility})
	}
	return s.trimmed()
}

func (g Group) note() string {
	var notes []string
	if g.BlindCalls > 0 {
		notes = append(notes, blindness(g.Summary, g.Visibility))
	}
	if g.UnratedFailures > 0 && g.FailureRate == nil {
		notes = append(notes, "failures only: no rate")
	} else if g.UnratedFailures > 0 {
		notes = append(notes, number(g.UnratedFailures)+" not in the rate")
	}
	return strings.Join(notes, "; ")
}

func (w writer) problems() section {
	ranking := "people affected"
	if w.People.Callers == 0 && w.People.Tenants > 0 {
		ranking = "tenants affected, since callers are not known"
	} else if w.People.Callers == 0 {
		ranking = "failures, since callers are not known"
	}
	s := section{Title: "Top problems", Remark: say(len(w.Problems), " of ", number(w.ProblemCount), ", ranked by ", ranking, ".")}
	if last := w.Problems[len(w.Problems)-1]; last.Rank > int64(len(w.Problems)) {
		s.Remark = say(s.Remark, " The last is the largest whose callers are not known.")
	}
	for _, p := range w.Problems {
		s.Cards = append(s.Cards, w.card(p))
	}
	return s
}

func (w writer) card(p Problem) card {
	c := card{Rank: p.Rank, Disposition: string(p.Disposition), Title: say(p.Category)}
	if p.Server != "" {
		c.Title = say(c.Title, " on ", foreign(p.Server))
	}
	if len(p.Tools) > 0 {
		c.Title = say(c.Title, ": ", list(p.Tools, ", "))
	}
	if more := p.ToolCount - int64(len(p.Tools)); more > 0 {
		c.Title = say(c.Title, " and ", number(more), " more")
	}
	impact := say(count(p.Failures, "failure", "failures"))
	if p.New {
		impact = say(impact, " (new)")
	} else if p.PreviousFailures != nil {
		impact = say(impact, " (", number(*p.PreviousFailures), " before)")
	}
	if w.People.Callers+w.People.Tenants > 0 {
		impact = say(impact, ", ", p.People)
	}
	example, advice := say(foreign(p.Example.Message)), cmp.Or(p.Hint, p.Category.Advice())
	if p.Example.Message == "" {
		example = say("No message was recorded.")
		if p.Category == classify.Unknown {
			advice = "Look the call up in the server's logs, and have the telemetry record what the error said."
		}
	}
	last := say(w.clock(p.Example.Time))
	if p.Example.Status != 0 {
		last = say(last, ", HTTP ", p.Example.Status)
	}
	if p.Example.RequestID != "" {
		last = say(last, ", request ", foreign(p.Example.RequestID))
	}
	if p.Example.TraceID != "" {
		last = say(last, ", trace ", foreign(p.Example.TraceID))
	}
	c.Facts = []fact{
		{"Impact", impact}, {"Example", example}, {"Latest", last},
		{"Who acts", say(cmp.Or(dashboards.WhoActs[p.Owner], string(p.Owner)))}, {"To do", say(advice)},
	}
	if made := p.Correction; made != nil && !made.ByModel {
		c.Facts = append(c.Facts, fact{"Corrected", say("by ", foreign(made.Author), " at ", w.clock(made.Time))})
	}
	c.Facts = slices.Insert(c.Facts, 3, retryFacts(p.Advice)...)
	if !p.Sure && p.Category != classify.Unknown {
		c.Title, c.Facts = say("likely ", c.Title), slices.Insert(c.Facts, 2, fact{"Doubt", p.doubt()})
	}
	return c
}

func (p Problem) doubt() phrase {
	if c := p.Correction; c != nil && c.ByModel {
		return say("This cause is the answer of the model ", foreign(c.Author), ", which nobody has confirmed: ", foreign(cmp.Or(c.Note, "no reason is kept")))
	}
	if p.Confidence == nil {
		return say("It was classified before confidence was measured; faultline reclassify adds that.")
	}
	doubt := say("This cause is a best guess, with a chance of ", int(*p.Confidence*100), "%.")
	if p.RunnerUp != "" {
		doubt = say(doubt, " The next likeliest is ", p.RunnerUp, ".")
	}
	return doubt
}

func (w writer) sources() section {
	s := section{
		Title: "Sources", Remark: say("Every call that each source saw, of any method, unweighted."),
		Columns: columns("Source", "Emitter", "Signal", ">Calls", ">Failures", ">No evidence", ">Sampled at", "Note"),
	}
	if isNarrow(w.Filters) {
		s.Remark = say("This report's calls, by the source that each is credited to, unweighted.")
	}
	anySampled := slices.ContainsFunc(w.Sources, func(s Source) bool { return s.SampleRate != nil && *s.SampleRate < 1 })
	for _, source := range w.Sources {
		var notes []string
		if source.BlindCalls > 0 {
			notes = append(notes, "cannot see tool errors")
		}
		if source.FailuresOnly {
			notes = append(notes, "failures only: no rate")
		}
		if len(source.Changes) > 0 {
			notes = append(notes, "changed")
		}
		sampled := nothing
		if anySampled {
			sampled = optionalPercent(source.SampleRate)
		}
		s.add(named(source.Name), source.Emitter, source.Signal, number(source.Calls), number(source.Failures),
			optionalPercent(source.NoEvidenceShare), sampled, strings.Join(notes, "; "))
	}
	return s.trimmed()
}

func (c SourceChange) String() string {
	switch c.Kind {
	case "started":
		return "sent nothing in the period before"
	case "stopped":
		return "sent calls in the period before, and none in this one"
	}
	what := map[string]string{"sampling": "sampling", "evidence": "evidence coverage", "blindness": "the share of calls that hide tool errors"}
	return fmt.Sprintf("%s went from %s to %s", what[c.Kind], percent(c.Before), percent(c.Now))
}
