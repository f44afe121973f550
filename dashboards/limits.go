package dashboards

import "github.com/mcp-faultline/faultline/internal/query"

const (
	// refused goes by cause, whatever the status: vendors send a spent balance as 429, and a rate limit as 403.
	refused   = `category IN ('payment_required', 'rate_limited', 'quota_exhausted')`
	throttled = `category IN ('rate_limited', 'quota_exhausted')`
	noRefusal = "No call was seen to be refused for payment, rate or quota."
)

func limits(o Options) Dashboard {
	return Dashboard{
		UID: Limits, Title: "402 and 429", Description: "Who is out of credit or over a limit, and how long they were told to wait.",
		Panels: []Panel{{
			ID: "totals", Title: "Totals", Kind: Tiles, Width: 24,
			Description: "The first three count by cause, whatever the status. The statuses count whatever the cause, payment handshakes included.",
			SQL: `
				SELECT ` + query.Total(`category = 'payment_required'`) + ` AS "Payment required",
					` + query.Total(`category = 'rate_limited'`) + ` AS "Rate limited",
					` + query.Total(`category = 'quota_exhausted'`) + ` AS "Quota exhausted",
					` + query.Rate(refused) + ` AS "Share of calls",
					sumIf(calls, status = 402) AS "Status 402",
					sumIf(calls, status = 429) AS "Status 429",
					` + query.BlindShare + ` AS "Cannot see tool errors"
				FROM {calls}`,
			Columns: []Column{
				{Name: "Payment required", Unit: Count, Colour: red, Note: "waiting will not help"},
				{Name: "Rate limited", Unit: Count, Colour: amber, Note: "wait, then slow down"},
				{Name: "Quota exhausted", Unit: Count, Colour: brown, Note: "wait for the reset"},
				{Name: "Share of calls", Unit: Share, Note: "those three together"},
				{Name: "Status 402", Unit: Count, Note: "whatever the cause"},
				{Name: "Status 429", Unit: Count, Note: "whatever the cause"},
				{Name: "Cannot see tool errors", Unit: Share, Note: "of calls"},
			},
		}, {
			ID: "causes", Title: "By cause", Kind: Bars, Width: 8, Unit: Count,
			Description: "What the error said, whatever its status.",
			Empty:       noRefusal,
			SQL:         stacked(`category`, `{calls by period} AND `+refused),
			Series:      categories(),
		}, {
			ID: "statuses", Title: "By literal status", Kind: Bars, Width: 8, Unit: Count,
			Description: "Every 402 and 429, and refusals that came as neither.",
			Empty:       noRefusal,
			SQL: stacked(`multiIf(status IN (402, 429), toString(status), status = 0, 'none stated', 'another status')`,
				`{calls by period} AND (`+refused+` OR status IN (402, 429))`),
			Series: []Series{{"402", red}, {"429", amber}, {"another status", blue}, {"none stated", slate}},
		}, {
			ID: "by-server", Title: "By server", Kind: Bars, Width: 8, Unit: Count,
			Description: "Calls refused for payment, rate or quota.",
			Empty:       noRefusal,
			SQL:         stackedLargest(`server`, `sum(calls)`, `{calls by period} AND `+refused),
			Series:      []Series{others},
		}, {
			ID: "servers", Title: "Servers", Kind: Table, Width: 24,
			Description: "Refusals that fall mostly on one tenant point to its plan; spread over all, to a shared key or account.",
			Empty:       noRefusal,
			SQL: `
				SELECT server AS "Server", ` + refusals + `,
					if(uniqExactIf(tenant, tenant != '') = 0, '', format('{} of {}', uniqExactIf(tenant, tenant != '' AND ` + refused + `), uniqExactIf(tenant, tenant != ''))) AS "Tenants hit",
					arraySort((name, n) -> -n, (sumMapIf([toString(tenant)], [calls], ` + refused + `) AS hit).1, hit.2)[1] AS "Hit most",
					if("Hit most" = '', NULL, arrayMax(hit.2) / arraySum(hit.2)) AS "Its part",
					` + caveat + ` AS "Caveat"
				FROM {calls}
				GROUP BY server HAVING countIf(` + refused + `) > 0
				ORDER BY sumIf(calls, ` + refused + `) DESC, server LIMIT 15`,
			Columns: withRefusals([]Column{{Name: "Server", Link: linkTo(Limits, "server")}},
				Column{Name: "Tenants hit"}, Column{Name: "Hit most"}, Column{Name: "Its part", Unit: Share}, Column{Name: "Caveat", Unit: Caveat}),
		}, {
			ID: "tenants", Title: "Tenants", Kind: Table, Width: 12,
			Description: "The 10 refused most, with the share of their calls to that server.",
			Empty:       noRefusal,
			SQL:         refusedMost("tenant"),
			Columns:     withRefusals([]Column{{Name: "Tenant", Link: linkTo(Causes, "server", "tenant")}, {Name: "Server"}}),
		}, {
			ID: "credentials", Title: "Credentials", Kind: Table, Width: 12,
			Description: "Vendors limit by key. These are the keys' names, never the keys.",
			Empty:       noRefusal,
			SQL:         refusedMost("credential"),
			Columns:     withRefusals([]Column{{Name: "Credential"}, {Name: "Server"}}),
		}, {
			ID: "waits", Title: "Stated waits", Kind: Table, Width: 14,
			Description: "From Retry-After, reset headers or the message. A gateway may drop a wait that the server sent.",
			Empty:       "No call was seen to be refused for rate or quota.",
			SQL: `
				SELECT server AS "Server", category AS "Cause", sum(weight) AS "Calls",
					sumIf(weight, retry_after_seconds IS NOT NULL) / sum(weight) AS "With a wait",
					quantileExactWeighted(0.5)(retry_after_seconds, toUInt64(weight * 100)) AS "Median",
					max(retry_after_seconds) AS "Longest",
					if(count(retry_after_seconds) = 0, 'no wait was visible', '') AS "Caveat"
				FROM {failures} AND ` + throttled + `
				GROUP BY server, category ORDER BY "Calls" DESC, server, category LIMIT 10`,
			Columns: []Column{
				{Name: "Server", Link: linkTo(Causes, "server", CauseFilter)}, {Name: "Cause", Unit: Term}, {Name: "Calls", Unit: Count},
				{Name: "With a wait", Unit: Share}, {Name: "Median", Unit: Seconds}, {Name: "Longest", Unit: Seconds}, {Name: "Caveat", Unit: Caveat},
			},
		}, {
			ID: "pairs", Title: "Cause against status", Kind: Table, Width: 10,
			Description: "Where the two disagree, act on the cause.",
			Empty:       noRefusal,
			SQL: `
				SELECT category AS "Cause", if(status = 0, '', toString(status)) AS "Status", disposition AS "Retry", sum(calls) AS "Calls"
				FROM {calls} AND (` + refused + ` OR status IN (402, 429))
				GROUP BY category, status, disposition ORDER BY "Calls" DESC, category, status LIMIT 10`,
			Columns: []Column{{Name: "Cause", Unit: Term}, {Name: "Status"}, {Name: "Retry", Unit: Term}, {Name: "Calls", Unit: Count}},
		}, wasted(refused), blindSpots(o)},
	}
}

var refusals = `sumIf(calls, category = 'payment_required') AS "Payment", sumIf(calls, category = 'rate_limited') AS "Rate",
					sumIf(calls, category = 'quota_exhausted') AS "Quota", ` + query.Rate(refused) + ` AS "Of its calls"`

func withRefusals(before []Column, after ...Column) []Column {
	columns := append(before, Column{Name: "Payment", Unit: Count}, Column{Name: "Rate", Unit: Count}, Column{Name: "Quota", Unit: Count}, Column{Name: "Of its calls", Unit: Share})
	return append(columns, after...)
}

func refusedMost(dimension string) string {
	return `
				SELECT ` + dimension + ` AS "` + Label(dimension) + `", server AS "Server", ` + refusals + `
				FROM {calls}
				GROUP BY ` + dimension + `, server HAVING countIf(` + refused + `) > 0
				ORDER BY sumIf(calls, ` + refused + `) DESC, ` + dimension + `, server LIMIT 10`
}
