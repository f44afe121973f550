package dashboards

import "github.com/mcp-faultline/faultline/internal/query"

func pipeline(o Options) Dashboard {
	const bySource = " Covers every method; of the filters, only the environment applies."
	return Dashboard{
		UID: Pipeline, Title: "Pipeline", Description: "Is the wiring right? What each source sends, and what it leaves out.",
		Panels: []Panel{{
			ID: "totals", Title: "Totals", Kind: Tiles, Width: 24,
			Description: "Failures with no evidence want better telemetry; unmatched ones want a rule.",
			SQL: `
				SELECT "Sources", "Newest call", "Cause known", "Cause likely", "No evidence", "Unmatched", "Cannot see tool errors"
				FROM (
					SELECT uniqExact(source) AS "Sources", if(count() = 0, NULL, greatest({now} - max(last_seen), 0)) AS "Newest call"
					FROM {sources}) AS wiring
				CROSS JOIN (
					WITH nullIf(` + query.Total(query.Failed) + `, 0) AS failures
					SELECT ` + query.Total(query.Known) + ` / failures AS "Cause known",
						` + query.Total(query.Likely) + ` / failures AS "Cause likely",
						` + query.Total(query.NoEvidence) + ` / failures AS "No evidence",
						` + query.Total(query.Unmatched) + ` / failures AS "Unmatched",
						` + query.BlindShare + ` AS "Cannot see tool errors"
					FROM {calls}) AS evidence`,
			Columns: []Column{
				{Name: "Sources", Unit: Count, Note: "heard from in the range"},
				{Name: "Newest call", Unit: Seconds, Note: "before the range's end"},
				{Name: "Cause known", Unit: Share, Colour: green, Note: "of failures: sure"},
				{Name: "Cause likely", Unit: Share, Note: "a best guess"},
				{Name: "No evidence", Unit: Share, Colour: slate, Note: "fix the telemetry"},
				{Name: "Unmatched", Unit: Share, Colour: orange, Note: "write a rule"},
				{Name: "Cannot see tool errors", Unit: Share, Note: "of calls"},
			},
		}, {
			ID: "sources", Title: "Sources", Kind: Table, Width: 24,
			Description: "Every source of the past week, the longest silent first. A call is counted here by each source that saw it, unweighted." + bySource,
			Empty:       "No source has sent anything for a week.",
			SQL: `
				SELECT source AS "Source", emitter AS "Emitter", signal AS "Signal", greatest({now} - latest, 0) AS "Silent for",
					in_range AS "Calls seen", in_range / nullIf(stands_for, 0) AS "Sampled at",
					failed AS "Failures", 1 - bare / nullIf(failed, 0) AS "With evidence",
					arrayStringConcat(arrayFilter(text -> text != '', [
						if(in_range + not_read = 0, 'nothing in this range', ''),
						if(not_read > 0, 'sends tool calls that are not understood', ''),
						if(unseen > 0, 'cannot see tool errors', ''),
						if(only_failures, 'failures only: no rate', ''),
						if(in_range > 0 AND evidence_only = in_range, 'only adds evidence', '')]), '; ') AS "Caveat"
				FROM (SELECT source, emitter, signal, max(last_seen) AS latest FROM {sources of the week} GROUP BY ALL) AS week
				LEFT JOIN (
					SELECT source, emitter, signal, sum(seen) AS in_range, sum(weight) AS stands_for, sum(failures) AS failed, sum(no_evidence) AS bare,
						sum(blind) AS unseen, max(failures_only) AS only_failures, sum(uncounted) AS evidence_only, sum(unread) AS not_read
					FROM {sources} GROUP BY ALL) AS shown USING (source, emitter, signal)
				ORDER BY intDiv("Silent for", 60) DESC, in_range DESC, source LIMIT 500`,
			Columns: []Column{
				{Name: "Source"}, {Name: "Emitter"}, {Name: "Signal"}, {Name: "Silent for", Unit: Seconds},
				{Name: "Calls seen", Unit: Count}, {Name: "Sampled at", Unit: Share},
				{Name: "Failures", Unit: Count}, {Name: "With evidence", Unit: Share}, {Name: "Caveat", Unit: Caveat},
			},
		}, notUnderstood(), blindSpots(o), {
			ID: "volume", Title: "Calls seen by source", Kind: Bars, Width: 12, Unit: Count,
			Description: "Unweighted." + bySource,
			Empty:       noCalls,
			SQL:         stackedLargest(`source`, `sum(seen)`, `{sources by period} AND seen > 0`),
			Series:      []Series{others},
		}, {
			ID: "evidence", Title: "What named the cause", Kind: Bars, Width: 12, Unit: Count,
			Description: "Failures by the evidence that decided. Unmatched text and no evidence leave the cause unknown.",
			Empty:       noFailures,
			SQL:         stacked(`if(basis = 'none', 'no evidence', basis)`, `{calls by period} AND `+query.Failed),
			Series:      []Series{{"code", green}, {"text", teal}, {"status", sky}, {"unmatched", orange}, {"no evidence", slate}},
		}, {
			ID: "fields", Title: "Missing fields", Kind: Table, Width: 24,
			Description: "The share of each source's calls for which no hop gave the field. Map your own attribute names under attributes in the configuration." + bySource,
			Empty:       noCalls,
			SQL: `
				SELECT source AS "Source", sum(seen) AS "Calls seen",
					sum(no_server) / sum(seen) AS "No server", sum(no_tool) / sum(seen) AS "No tool", sum(no_tenant) / sum(seen) AS "No tenant",
					sum(no_client) / sum(seen) AS "No client", sum(no_caller) / sum(seen) AS "No user or session"
				FROM {sources} AND seen > 0
				GROUP BY source ORDER BY "Calls seen" DESC, source LIMIT 500`,
			Columns: []Column{
				{Name: "Source"}, {Name: "Calls seen", Unit: Count}, {Name: "No server", Unit: Share}, {Name: "No tool", Unit: Share},
				{Name: "No tenant", Unit: Share}, {Name: "No client", Unit: Share}, {Name: "No user or session", Unit: Share},
			},
		}, {
			ID: "unmatched", Title: "Messages that want a rule", Kind: Table, Width: 24,
			Description: "No rule knows these. Add one to the configuration, and run faultline reclassify.",
			Empty:       "Every message matched a rule.",
			SQL: `
				SELECT problem AS "Problem", argMax(message, time) AS "Latest message", ` + where + ` AS "Where",
					` + callers + ` AS "Callers", sum(weight) AS "Failures", toDateTime(max(time)) AS "Last seen"
				FROM {failures} AND ` + query.Unmatched + `
				GROUP BY problem ORDER BY "Failures" DESC, problem LIMIT 15`,
			Columns: []Column{
				{Name: "Problem", Unit: ID, Link: toProblem}, {Name: "Latest message", Unit: Message}, {Name: "Where", Unit: Prose},
				{Name: "Callers", Unit: Count}, {Name: "Failures", Unit: Count}, {Name: "Last seen", Unit: Time},
			},
		}, reviewer()},
	}
}

func notUnderstood() Panel {
	return Panel{
		ID: "unread", Title: "Tool calls that were not understood", Kind: Notice, Width: 24,
		Description: "These records are in no figure. If they are MCP calls, fill in each KEY and add the profile to the configuration; faultline inspect tries it on a file.",
		Empty:       "Everything that looked like a tool call was understood.",
		SQL: `
				SELECT source AS "Source", sum(unread) AS "Records", argMax(unread_keys, unread) AS "Their keys", argMax(unread_profile, unread) AS "To read them"
				FROM {sources} AND unread > 0
				GROUP BY source ORDER BY "Records" DESC, source LIMIT 20`,
		Columns: []Column{{Name: "Source"}, {Name: "Records", Unit: Count}, {Name: "Their keys", Unit: Prose}, {Name: "To read them", Unit: Prose}},
	}
}
