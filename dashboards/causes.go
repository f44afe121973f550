package dashboards

import "github.com/mcp-faultline/faultline/internal/query"

func causes(o Options) Dashboard {
	const chosen = query.Failed + ` AND {cause}`
	ofFailures := func(condition string) string {
		return query.Total(chosen+" AND "+condition) + ` / nullIf("Failures", 0)`
	}
	return Dashboard{
		UID: Causes, Title: "Failure causes", Description: "Why tools fail, whom it hurts, and what to do about it.",
		Filters: []string{CauseFilter, ProblemFilter},
		Panels: []Panel{{
			ID: "totals", Title: "Totals", Kind: Tiles, Width: 24,
			Description: "Problems and callers are counted from single failures, which are kept for a shorter time than counts.",
			SQL: `
				SELECT "Failures", "Share of calls", "Problems", "Callers affected", "Cause known", "Cause likely", "Cause unknown", "Cannot see tool errors"
				FROM (
					SELECT ` + query.Total(chosen) + ` AS "Failures", ` + query.Rate(chosen) + ` AS "Share of calls",
						` + ofFailures(query.Known) + ` AS "Cause known",
						` + ofFailures(query.Likely) + ` AS "Cause likely",
						` + ofFailures(`category = 'unknown'`) + ` AS "Cause unknown",
						` + query.BlindShare + ` AS "Cannot see tool errors"
					FROM {calls}) AS counts
				CROSS JOIN (
					SELECT uniqExact(problem) AS "Problems", ` + callers + ` AS "Callers affected"
					FROM {failures} AND ` + chosen + `) AS detail`,
			Columns: []Column{
				{Name: "Failures", Unit: Count, Note: "benign ones aside"},
				{Name: "Share of calls", Unit: Share, Note: "failures-only sources aside"},
				{Name: "Problems", Unit: Count, Note: "one error on one server"},
				{Name: "Callers affected", Unit: Count, Note: "users or sessions seen"},
				{Name: "Cause known", Unit: Share, Colour: green, Note: "the cause is sure"},
				{Name: "Cause likely", Unit: Share, Colour: orange, Note: "a best guess"},
				{Name: "Cause unknown", Unit: Share, Colour: slate, Note: "of failures"},
				{Name: "Cannot see tool errors", Unit: Share, Note: "of calls"},
			},
		}, {
			ID: "over-time", Title: "Failures by cause", Kind: Bars, Width: 12, Unit: Count,
			Description: "The commonest causes over time.",
			Empty:       noFailures,
			SQL:         stackedLargest(`category`, `sum(calls)`, `{calls by period} AND `+chosen),
			Series:      append(categories(), others),
		}, {
			ID: "causes", Title: "Causes", Kind: Table, Width: 12,
			Description: "The commonest, with whether a retry can help, who has to act, and the share that are sure.",
			Empty:       noFailures,
			SQL: `
				SELECT category AS "Cause", disposition AS "Retry", owner AS "Owner", sum(calls) AS "Failures", "Failures" / sum("Failures") OVER () AS "Share",
					if(category = 'unknown', NULL, sumIf(calls, ` + query.Known + `) / "Failures") AS "Sure"
				FROM {calls} AND ` + chosen + `
				GROUP BY category, disposition, owner ORDER BY "Failures" DESC, category LIMIT 8`,
			Columns: []Column{
				{Name: "Cause", Unit: Term, Link: linkTo(Causes, CauseFilter)}, {Name: "Retry", Unit: Term}, {Name: "Owner", Unit: Term},
				{Name: "Failures", Unit: Count}, {Name: "Share", Unit: Share}, {Name: "Sure", Unit: Share},
			},
		}, topProblems(), {
			ID: "tools", Title: "Causes by tool", Kind: Table, Width: 14,
			Description: "The 12 largest, with the share of that tool's calls.",
			Empty:       noFailures,
			SQL:         causesBy(`tool AS "Tool", server AS "Server"`, `tool, server`, chosen),
			Columns: []Column{
				{Name: "Tool", Link: linkTo(Causes, "server", "tool", CauseFilter)}, {Name: "Server"}, {Name: "Cause", Unit: Term},
				{Name: "Failures", Unit: Count}, {Name: "Of its calls", Unit: Share},
			},
		}, {
			ID: "clients", Title: "Causes by client", Kind: Table, Width: 10,
			Description: "The 12 largest, with the share of that client's calls.",
			Empty:       noFailures,
			SQL:         causesBy(`client AS "Client"`, `client`, chosen),
			Columns: []Column{
				{Name: "Client"}, {Name: "Cause", Unit: Term, Link: linkTo(Causes, CauseFilter)},
				{Name: "Failures", Unit: Count}, {Name: "Of its calls", Unit: Share},
			},
		}, {
			ID: "failures", Title: "Single failures", Kind: Table, Width: 24,
			Description: "The latest 30, with the ids to give a vendor or look up in your traces. Choosing a problem narrows this list alone.",
			Empty:       noFailures,
			SQL: `
				SELECT time AS "Time", message AS "Message", server AS "Server", tool AS "Tool", tenant AS "Tenant", category AS "Cause", ` + doubt + ` AS "Doubt",
					request_id AS "Request id", trace_id AS "Trace id", ` + query.FailureID + ` AS "Failure"
				FROM {failures} AND ` + chosen + ` AND {problem}
				ORDER BY time DESC, span_id DESC LIMIT 30`,
			Columns: []Column{
				{Name: "Time", Unit: Time}, {Name: "Message", Unit: Message, Link: toFailure}, {Name: "Server"}, {Name: "Tool", Under: true}, {Name: "Tenant"},
				{Name: "Cause", Unit: Term}, {Name: "Doubt", Unit: Caveat, Under: true},
				{Name: "Request id", Unit: ID}, {Name: "Trace id", Unit: ID, Under: true}, {Name: "Failure", Unit: ID, Hidden: true},
			},
		}, blindSpots(o)},
	}
}

func topProblems() Panel {
	p := problems(`WHERE ` + query.Listed(15) + ` ORDER BY place`)
	p.Title, p.WholeList = "Top problems", ProblemsPage
	p.Description = "The 15 that hit the most callers, so that one looping agent does not lead, and the largest whose callers are not known. " + whatIsNew
	return p
}

// Problems is a page that lists every problem. Grafana has no such dashboard.
func Problems() Dashboard {
	p := problems(`ORDER BY NOT ` + query.Listed(15) + `, place LIMIT 50`)
	p.Title, p.Description = "Problems by callers affected", whatIsNew
	return Dashboard{Title: "Problems", Description: "A problem is one error on one server.", Filters: []string{CauseFilter}, Panels: []Panel{p}}
}

const whatIsNew = "A new one has no earlier failure among those that are still kept."

func problems(clauses string) Panel {
	return Panel{
		ID: "problems", Kind: Table, Width: 24, Empty: noFailures,
		SQL: `
				SELECT message AS "Latest message", ` + whereProblem + ` AS "Where", category AS "Cause", ` + doubt + ` AS "Doubt",
					nullIf(callers, 0) AS "Callers", failed AS "Failures", toDateTime(first_seen) AS "First seen", if(is_new, 'new', '') AS "New",
					owner AS "Owner", hint AS "What to do", problem AS "Problem", all_problems AS "All problems"
				FROM {problems} ` + clauses,
		Columns: []Column{
			{Name: "Latest message", Unit: Message, Link: toProblem}, {Name: "Where", Unit: Prose, Under: true},
			{Name: "Cause", Unit: Term}, {Name: "Doubt", Unit: Caveat, Under: true},
			{Name: "Callers", Unit: Count}, {Name: "Failures", Unit: Count}, {Name: "First seen", Unit: Time}, {Name: "New", Unit: Caveat, Under: true},
			{Name: "Owner", Unit: Term}, {Name: "What to do", Unit: Prose},
			{Name: "Problem", Unit: ID, Hidden: true}, {Name: "All problems", Unit: Count, Hidden: true},
		},
	}
}

var (
	toProblem = &Link{Page: ProblemPage, Key: "Problem"}
	toFailure = &Link{Page: FailurePage, Key: "Failure"}
)

// where names the server and the tool of a group of failures, or says how many there are.
const where = `arrayStringConcat(arrayFilter(text -> text != '', [
						if(uniqExact(server) = 1, any(server), format('{} servers', uniqExact(server))),
						if(uniqExact(tool) = 1, any(tool), format('{} tools', uniqExact(tool)))]), ' / ')`

// whereProblem is the same for a row of {problems}, with the status where no message tells the problem from others.
const whereProblem = `arrayStringConcat(arrayFilter(text -> text != '', [server, if(tool_count > 1, format('{} tools', tool_count), top_tools[1]),
					if(message = '' AND status > 0, format('HTTP {}', status), '')]), ' / ')`

// doubt is empty where a cause is sure, or there is none.
const doubt = `multiIf(sure OR category = 'unknown', '', runner_up = '', 'likely', concat('likely, or else ', runner_up))`

func causesBy(columns, keys, chosen string) string {
	return `
				SELECT ` + columns + `, category AS "Cause", failures AS "Failures", failures_rated / nullIf(all_rated, 0) AS "Of its calls"
				FROM (
					SELECT ` + keys + `, category, sumIf(calls, ` + chosen + `) AS failures, nullIf(sumIf(rated, ` + chosen + `), 0) AS failures_rated,
						sum(` + query.RatedCalls + `) OVER (PARTITION BY ` + keys + `) AS all_rated
					FROM {calls}
					GROUP BY ` + keys + `, category)
				WHERE failures > 0 ORDER BY failures DESC, ` + keys + `, category LIMIT 12`
}
