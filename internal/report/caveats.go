package report

import (
	"maps"
	"slices"
)

// caveats are the reasons not to take the figures at face value.
func (w writer) caveats() (caveats []phrase) {
	caveats = w.gapCaveats()
	add := func(parts ...any) { caveats = append(caveats, say(parts...)) }
	unread := slices.DeleteFunc(slices.Clone(w.Sources), func(s Source) bool { return s.Unread == 0 })
	for _, s := range unread[:min(len(unread), maxNamed)] {
		add("Source ", named(s.Name), " sent ", count(s.Unread, "record that looks like a tool call and is", "records that look like tool calls and are"),
			" in no figure here, with the keys ", named(s.UnreadKeys), ". If they are MCP calls, start from this configuration: ", named(s.UnreadProfile))
	}
	if len(unread) > maxNamed {
		add(count(int64(len(unread)-maxNamed), "more source", "more sources"), " sent records that were not understood.")
	}
	if w.SomeUnread && isNarrow(w.Filters) {
		add("Some records of this period look like tool calls and were not understood, so calls may be missing here. A report without filters says more.")
	}
	if w.BlindCalls > 0 {
		add("The telemetry cannot see tool errors in ", count(w.BlindCalls, "call", "calls"), " counted as successful, so there may be more failures.")
		byFix := map[string][]string{}
		for _, s := range w.Sources {
			if s.Fix != "" && !slices.Contains(byFix[s.Fix], s.Name) {
				byFix[s.Fix] = append(byFix[s.Fix], s.Name)
			}
		}
		for _, fix := range slices.Sorted(maps.Keys(byFix)) {
			add("To see them from ", some(byFix[fix]), ": ", fix, ".")
		}
	}
	changed := 0
	for _, s := range w.Sources {
		for _, change := range s.Changes {
			if changed++; changed <= maxNamed {
				add("Compare with care: source ", named(s.Name), " (", s.Emitter, "): ", change, ".")
			}
		}
	}
	if changed > maxNamed {
		add("Compare with care: ", count(int64(changed-maxNamed), "more change is", "more changes are"), " marked under Sources.")
	}
	if w.UnratedFailures > 0 {
		add(count(w.UnratedFailures, "failure is", "failures are"), " from sources that report no successes: counted, but in no rate.")
	}
	if w.Sampled {
		add("Some calls were sampled. Counts are estimates, and people are only those in the sample.")
	}
	if !w.detailIsWhole() {
		add("This period reaches past the detail's retention. Before ", w.clock(*w.DetailSince),
			" there are only hourly counts: problems, examples and people cover the time since.")
	} else if w.DetailSince != nil && w.Previous != nil {
		add("The period before reaches past the detail's retention, so it has only hourly counts until ", w.clock(*w.DetailSince), ".")
	}
	if p := w.Previous; p != nil && p.covered() < p.Period.length()/2 {
		add("The period before has no calls until ", w.clock(p.FirstCall), ", so compare rates and not counts.")
	}
	if w.People.Callers > 0 && w.People.AnonymousFailures > 0 {
		add("Callers are not known for ", count(w.People.AnonymousFailures, "failure", "failures"), ", so people are undercounted.")
	}
	if w.People.Sessions > 0 {
		add("Where no user is named, a session counts as a person (", count(w.People.Sessions, "session", "sessions"), " here).")
	}
	if !w.problemsAddUp() {
		add("The problems add up to ", count(w.ProblemFailures, "failure", "failures"),
			": late calls were being counted as this was read, or a filter names something that the counts hold as (other).")
	}
	return caveats
}

// maxNamed keeps a fleet of sources from burying the report in caveats.
const maxNamed = 5

func some(names []string) phrase {
	if len(names) > maxNamed {
		return say(list(names[:maxNamed], ", "), " and ", len(names)-maxNamed, " more")
	}
	return list(names, ", ")
}
