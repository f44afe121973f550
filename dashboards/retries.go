package dashboards

import (
	"slices"
	"strconv"

	"github.com/mcp-faultline/faultline/internal/query"
)

var outcomeSeries = []Series{{"recovered", green}, {"gave_up", red}, {"not_retried", orange}, {"unjudged", silver}}

// problemColumns lead a table about problems. Their SQL is the problem's id, its message and its cause.
var problemColumns = []Column{
	{Name: "Problem", Unit: ID, Hidden: true},
	{Name: "Error", Unit: Message, Link: toProblem},
	{Name: "Cause", Unit: Term},
}

func retries(o Options) Dashboard {
	return Dashboard{
		UID: Retries, Title: "Retries", Description: "Whether retries worked, which calls were wasted, and where what happened contradicts the cause.",
		Panels: []Panel{outcomeTotals("totals"), {
			ID: "over-time", Title: "Failures by what became of them", Kind: Bars, Width: 14, Unit: Count,
			Description: "A retry is the same caller's next call to that tool, within ten minutes of the failure or of its stated wait.",
			Empty:       noFailures,
			SQL: `
				SELECT {period} AS period, outcome AS series, sum(weight) AS value
				FROM {outcomes}
				GROUP BY period, series` + filled,
			Series: outcomeSeries,
		}, {
			ID: "unjudged", Title: "Why failures are unjudged", Kind: Table, Width: 10,
			Description: "Apart from those of which only a count is kept.",
			Empty:       "No failure here is unjudged.",
			SQL: `
				SELECT ` + lookUp("reason", query.Reasons, "") + ` AS "Because", arrayStringConcat(groupArraySortedDistinct(3)(toString(source)), ', ') AS "Sources",
					sum(weight) AS "Failures"
				FROM {outcomes} AND outcome = 'unjudged'
				GROUP BY reason ORDER BY "Failures" DESC, reason`,
			Columns: []Column{{Name: "Because", Unit: Prose}, {Name: "Sources"}, {Name: "Failures", Unit: Count}},
		}, {
			ID: "evidence", Title: "Does a retry work?", Kind: Table, Width: 24,
			Description: "Retries that changed nothing and kept to any stated wait, with a 95% interval. A problem's page offers the correction where they contradict its cause.",
			Empty:       "No problem here has " + strconv.Itoa(query.EnoughTrials) + " such retries.",
			SQL: `
				SELECT problem AS "Problem", message AS "Error", category AS "Cause", server AS "Server", disposition AS "Classed as", tried AS "Retries",
					share AS "Worked", low AS "At least", high AS "At most", wait AS "After", if(` + query.Contradicted + `, 'behaves as ' || observed, '') AS "Caveat"
				FROM ` + query.EvidenceIn("{outcomes}") + `
				WHERE trials >= ` + strconv.Itoa(query.EnoughTrials) + ` ORDER BY ` + query.Contradicted + ` DESC, tried DESC, problem LIMIT 15`,
			Columns: withProblem(Column{Name: "Server"}, Column{Name: "Classed as", Unit: Term}, Column{Name: "Retries", Unit: Count},
				Column{Name: "Worked", Unit: Share}, Column{Name: "At least", Unit: Share}, Column{Name: "At most", Unit: Share},
				Column{Name: "After", Unit: Seconds}, Column{Name: "Caveat", Unit: Caveat}),
		}, wasted("true"), {
			ID: "missed", Title: "Retryable, but never retried", Kind: Table, Width: 24,
			Description: "Failures that a retry might have hidden from the user.",
			Empty:       "No retryable failure was seen to be left without a retry.",
			SQL: `
				SELECT toString(problem) AS "Problem", argMax(message, time) AS "Error", argMax(toString(category), time) AS "Cause",
					client AS "Client", server AS "Server", tool AS "Tool",
					sumIf(weight, ` + query.Missed + `) AS "Not retried", "Not retried" / sum(weight) AS "Of those judged"
				FROM {outcomes} AND disposition = 'retryable' AND outcome != 'unjudged'
				GROUP BY problem, client, server, tool HAVING "Not retried" > 0 ORDER BY "Not retried" DESC, client, server, tool, problem LIMIT 10`,
			Columns: withProblem(Column{Name: "Client"}, Column{Name: "Server"}, Column{Name: "Tool"}, Column{Name: "Not retried", Unit: Count}, Column{Name: "Of those judged", Unit: Share}),
		}, {
			ID: "arguments", Title: "Arguments that models get wrong", Kind: Table, Width: 24,
			Description: "As the errors name them, by the callers that they hit. A clearer description or schema is the tool author's fix.",
			Empty:       "No call was seen to be refused for its arguments.",
			SQL: `
				SELECT tool AS "Tool", server AS "Server", argument AS "Argument", example AS "Error", nullIf(callers, 0) AS "Callers", failed AS "Failures",
					tried AS "Tried again", fixed / nullIf(tried, 0) AS "Next try worked"
				FROM ` + query.ArgumentsIn("{outcomes}") + ` ORDER BY place LIMIT 10`,
			Columns: []Column{
				{Name: "Tool", Link: linkTo(Causes, "server", "tool")}, {Name: "Server"}, {Name: "Argument"}, {Name: "Error", Unit: Message},
				{Name: "Callers", Unit: Count}, {Name: "Failures", Unit: Count}, {Name: "Tried again", Unit: Count}, {Name: "Next try worked", Unit: Share},
			},
		}, blindSpots(o)},
	}
}

func withProblem(columns ...Column) []Column { return slices.Concat(problemColumns, columns) }

// outcomeTotals is apart from the Overview's other totals, which stay quick over any range because they read no single failures.
func outcomeTotals(id string) Panel {
	return Panel{
		ID: id, Title: "What became of the failures", Kind: Tiles, Width: 24,
		Description: "A call failed for good if its caller gave up or never retried. The four outcomes add up to the failures. Recovery is timed from the end of the first failure to the start of the call that succeeded.",
		SQL: `
				WITH (SELECT (` + query.Total(query.Failed) + `, ` + query.RatedWithDetail + `) FROM {calls}) AS counted
				SELECT ` + query.FailedForGoodRate("counted.2") + ` AS "Failed for good",
					sumIf(weight, outcome = 'recovered') AS "Recovered",
					sumIf(weight, outcome = 'gave_up') AS "Gave up",
					sumIf(weight, outcome = 'not_retried') AS "Not retried",
					greatest(0, counted.1 - "Recovered" - "Gave up" - "Not retried") AS "Unjudged",
					` + query.RecoveryMedian + ` AS "Time to recover",
					` + query.RecoveryAttempts + ` AS "Attempts",
					` + query.WastedCalls + ` AS "Wasted calls"
				FROM {outcomes}`,
		Columns: []Column{
			{Name: "Failed for good", Unit: Share, Colour: wine, Note: "of calls, at least"},
			{Name: "Recovered", Unit: Count, Colour: green, Note: "a retry succeeded"},
			{Name: "Gave up", Unit: Count, Colour: red, Note: "retries failed too"},
			{Name: "Not retried", Unit: Count, Colour: orange, Note: "one call only"},
			{Name: "Unjudged", Unit: Count, Colour: slate, Note: "cannot be told"},
			{Name: "Time to recover", Unit: Seconds, Note: "the median"},
			{Name: "Attempts", Unit: Count, Note: "median, to recover"},
			{Name: "Wasted calls", Unit: Count, Note: "were bound to fail"},
		},
	}
}

// wasted lists the wasted calls among the failures that meet a condition.
func wasted(condition string) Panel {
	return Panel{
		ID: "wasted", Title: "Wasted calls", Kind: Table, Width: 24,
		Description: "Retries that failed as the caller had been told they would. It takes a user, a session or a shared trace to tell, and sampling hides some.",
		Empty:       "No call was seen to be wasted.",
		SQL: `
				SELECT problem AS "Problem", example AS "Error", cause AS "Cause", client AS "Client", server AS "Server", tool AS "Tool",
					repeated AS "Repeated a fatal failure", early AS "Retried before the wait", (repeated + early) / failed AS "Of its failures"
				FROM ` + query.WastesIn("{outcomes} AND "+condition) + ` ORDER BY place LIMIT 10`,
		Columns: withProblem(Column{Name: "Client"}, Column{Name: "Server"}, Column{Name: "Tool"},
			Column{Name: "Repeated a fatal failure", Unit: Count}, Column{Name: "Retried before the wait", Unit: Count}, Column{Name: "Of its failures", Unit: Share}),
	}
}
