package dashboards

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mcp-faultline/faultline/internal/query"
)

func overview(o Options) Dashboard {
	objective, wanted := fmt.Sprintf("%.6g%%", o.Objective*100), fmt.Sprint(o.Objective)
	if len(o.ServerObjectives) > 0 {
		var cases string
		for _, server := range slices.Sorted(maps.Keys(o.ServerObjectives)) {
			cases += fmt.Sprintf("server = %s, %v, ", query.Quote(server), o.ServerObjectives[server])
		}
		objective, wanted = objective+" or a server's own", "multiIf("+cases+wanted+")"
	}
	budgetUsed := `sumIf(rated, ` + query.SpendsBudget + `) / nullIf(sumIf(rated * (1 - ` + wanted + `), ` + query.InRates + `), 0)`

	return Dashboard{
		UID: Overview, Title: "Overview", Description: "How many calls fail, whether a retry can help, and who has to act.",
		Panels: []Panel{{
			ID: "totals", Title: "Totals", Kind: Tiles, Width: 24,
			Description: "Rates leave out benign calls and failures-only sources. The error budget is spent by failures that the server or the operator owns, against an objective of " + objective + ".",
			SQL: `
				SELECT ` + query.Total("true") + ` AS "Calls",
					` + query.Total(query.Failed) + ` AS "Failures",
					` + query.Rate(`disposition = 'retryable'`) + ` AS "Retryable",
					` + query.Rate(`disposition = 'fatal'`) + ` AS "Fatal",
					` + query.Rate(`disposition = 'unknown'`) + ` AS "Unknown",
					` + budgetUsed + ` AS "Error budget used",
					` + query.BlindShare + ` AS "Cannot see tool errors"
				FROM {calls}`,
			Columns: []Column{
				{Name: "Calls", Unit: Count, Note: "weighted for sampling"},
				{Name: "Failures", Unit: Count, Note: "benign ones aside"},
				{Name: "Retryable", Unit: Share, Colour: amber, Note: "can succeed later"},
				{Name: "Fatal", Unit: Share, Colour: red, Note: "needs a change"},
				{Name: "Unknown", Unit: Share, Colour: slate, Note: "no cause in the evidence"},
				{Name: "Error budget used", Unit: Share, Note: "objective " + objective},
				{Name: "Cannot see tool errors", Unit: Share, Note: "of calls"},
			},
		}, outcomeTotals("outcomes"), {
			ID: "rates", Title: "Failure rates", Kind: Lines, Width: 12, Unit: Share,
			Description: "The share of calls that failed. A gap is a period with no call that counts towards rates.",
			Empty:       "No call here counts towards rates.",
			SQL: `
				SELECT {period} AS period,
					` + query.Rate(`disposition = 'retryable'`) + ` AS retryable,
					` + query.Rate(`disposition = 'fatal'`) + ` AS fatal,
					` + query.Rate(`disposition = 'unknown'`) + ` AS unknown
				FROM {calls by period}
				GROUP BY period ORDER BY period WITH FILL STEP {step}`,
			Series: dispositions,
		}, {
			ID: "owners", Title: "Failures by who has to act", Kind: Bars, Width: 12, Unit: Count,
			Description: "The caller is the model or agent; the account holds the key and the plan.",
			Empty:       noFailures,
			SQL:         stacked(`owner`, `{calls by period} AND `+query.Failed),
			Series:      owners,
		}, {
			ID: "calls", Title: "Calls", Kind: Bars, Width: 10, Unit: Count,
			Description: "Every call, by its outcome.",
			Empty:       noCalls,
			SQL:         stacked(`disposition`, `{calls by period}`),
			Series:      dispositions,
		}, {
			ID: "latency", Title: "Latency", Kind: Lines, Width: 8, Unit: Milliseconds,
			Description: "Failed against successful calls, to within 9%, on a log scale.",
			Empty:       "No call here stated its duration.",
			SQL: `
				SELECT period, good[1] AS "ok, median", good[2] AS "ok, p95", bad[1] AS "failed, median", bad[2] AS "failed, p95"
				FROM (
					WITH CAST(latency_calls * 100, 'Array(UInt64)') AS weights
					SELECT {period} AS period,
						arrayMap(ms -> if(ms > 0, ms, NULL), quantilesExactWeightedArrayIf(0.5, 0.95)(latency_ms, weights, disposition = 'ok')) AS good,
						arrayMap(ms -> if(ms > 0, ms, NULL), quantilesExactWeightedArrayIf(0.5, 0.95)(latency_ms, weights, ` + query.Failed + `)) AS bad
					FROM {calls by period}
					GROUP BY period)
				ORDER BY period WITH FILL STEP {step}`,
			Series: []Series{{"ok, median", green}, {"ok, p95", mint}, {"failed, median", red}, {"failed, p95", rose}},
		}, {
			ID: "budget", Title: "Error budget burn", Kind: Lines, Width: 6, Unit: Share,
			Description: "Server and operator failures, against their limit.",
			Empty:       "No call here counts towards rates.",
			SQL: `
				SELECT {period} AS period, ` + budgetUsed + ` AS burn, if(burn IS NULL, NULL, toFloat64(1)) AS allowed
				FROM {calls by period}
				GROUP BY period ORDER BY period WITH FILL STEP {step}`,
			Series: []Series{{"burn", violet}, {"allowed", silver}},
		}, blindSpots(o), notUnderstood(), {
			ID: "servers", Title: "Worst servers", Kind: Table, Width: 24,
			Description: "The 15 with the most failures.",
			Empty:       noCalls,
			SQL: `
				SELECT server AS "Server", ` + outcomes + `, ` + budgetUsed + ` AS "Budget used", ` + mainCause + `, ` + caveat + ` AS "Caveat"
				FROM {calls}
				GROUP BY server ORDER BY "Failures" DESC, "Calls" DESC, server LIMIT 15`,
			Columns: []Column{
				{Name: "Server", Link: linkTo(Causes, "server")},
				{Name: "Calls", Unit: Count}, {Name: "Failures", Unit: Count},
				{Name: "Retryable", Unit: Share}, {Name: "Fatal", Unit: Share}, {Name: "Unknown", Unit: Share}, {Name: "Budget used", Unit: Share},
				{Name: "Main cause", Unit: Term}, {Name: "Caveat", Unit: Caveat},
			},
		}, {
			ID: "tools", Title: "Worst tools", Kind: Table, Width: 24,
			Description: "The 15 with the most failures.",
			Empty:       noCalls,
			SQL: `
				SELECT tool AS "Tool", server AS "Server", ` + outcomes + `, ` + mainCause + `, ` + caveat + ` AS "Caveat"
				FROM {calls}
				GROUP BY server, tool ORDER BY "Failures" DESC, "Calls" DESC, server, tool LIMIT 15`,
			Columns: []Column{
				{Name: "Tool", Link: linkTo(Causes, "server", "tool")}, {Name: "Server"},
				{Name: "Calls", Unit: Count}, {Name: "Failures", Unit: Count},
				{Name: "Retryable", Unit: Share}, {Name: "Fatal", Unit: Share}, {Name: "Unknown", Unit: Share},
				{Name: "Main cause", Unit: Term}, {Name: "Caveat", Unit: Caveat},
			},
		}},
	}
}

const (
	noCalls    = "No calls."
	noFailures = "No failure was seen."

	mainCause = `arraySort((name, n) -> -n, (sumMapIf([toString(category)], [calls], ` + query.Failed + `) AS causes).1, causes.2)[1] AS "Main cause"`
)

var outcomes = `sum(calls) AS "Calls", sumIf(calls, ` + query.Failed + `) AS "Failures",
					` + query.Rate(`disposition = 'retryable'`) + ` AS "Retryable",
					` + query.Rate(`disposition = 'fatal'`) + ` AS "Fatal",
					` + query.Rate(`disposition = 'unknown'`) + ` AS "Unknown"`

// blindSpots is on each dashboard whose figures would otherwise pass for complete.
func blindSpots(o Options) Panel {
	return Panel{
		ID: "blind", Title: "Cannot see tool errors", Kind: Notice, Width: 24,
		Description: "These sources report a tool's error as a success, so the true figures may be worse than those on this page.",
		Empty:       "Every source here can see tool errors.",
		SQL: `
				SELECT source AS "Source", emitter AS "Emitter", arrayStringConcat(groupArraySortedDistinct(5)(toString(server)), ', ') AS "Servers",
					sum(calls) AS "Calls", ` + lookUp(`emitter`, o.Fixes, "put faultline tap in front of the server") + ` AS "To fix it"
				FROM {calls} AND ` + query.Blind + `
				GROUP BY source, emitter ORDER BY "Calls" DESC, source LIMIT 20`,
		Columns: []Column{{Name: "Source"}, {Name: "Emitter"}, {Name: "Servers"}, {Name: "Calls", Unit: Count}, {Name: "To fix it", Unit: Prose}},
	}
}
