package query

// The figures, as SQL on the views. Pages, Grafana, alerts, reports and the API
// build their queries from these, so that a figure means the same in each.

// Conditions on a row of calls or failures.
const (
	// Failed leaves out benign calls.
	Failed = `disposition IN ('retryable', 'fatal', 'unknown')`
	// Known failures have a cause that is sure, and Likely ones a cause that is not.
	Known  = Failed + ` AND category != 'unknown' AND sure`
	Likely = Failed + ` AND category != 'unknown' AND NOT sure`
	// The others have no cause: they came with NoEvidence, or with text that is Unmatched by any rule.
	NoEvidence = Failed + ` AND category = 'unknown' AND basis = 'none'`
	Unmatched  = Failed + ` AND category = 'unknown' AND basis != 'none'`
	// SpendsBudget is true of the failures that count against a server's objective.
	SpendsBudget = Failed + ` AND owner IN ('server', 'operator')`
)

// Conditions on a row of calls.
const (
	// InRates is true of the calls that a rate divides by, as far as they are rated.
	InRates = `disposition != 'benign'`
	// Blind calls count as successes, though nobody could have seen a tool error in them.
	Blind = `blind AND category = 'ok' AND method = 'tools/call'`
)

// RatedCalls is what every rate divides by.
const RatedCalls = `sumIf(rated, ` + InRates + `)`

// Rate is the share of calls that meet a condition, and NULL where no call counts towards rates.
func Rate(condition string) string {
	return "sumIf(rated, " + condition + ") / nullIf(" + RatedCalls + ", 0)"
}

// BlindShare is the share of calls that are Blind.
const BlindShare = `sumIf(calls, ` + Blind + `) / nullIf(sum(calls), 0)`

// Total counts the calls that meet a condition as Summary does: sampling makes
// fractions, and each cause is rounded before they are added.
func Total(condition string) string {
	return "arraySum(n -> floor(n + 0.5), sumMapIf([cityHash64(category, disposition)], [calls], " + condition + ").2)"
}

// Callers counts the users among rows of failures, and the sessions that name no user. One id in
// two tenants is two people, but a call that merely lacks its tenant adds nobody.
const Callers = `toUInt64(uniqExactIf(tenant, caller, caller != '' AND tenant != '') + uniqExactIf(caller, caller != '') - uniqExactIf(caller, caller != '' AND tenant != ''))`

// PeopleColumns are the columns of a PeopleRow.
const PeopleColumns = Callers + ` AS callers, uniqExactIf(caller, startsWith(caller, 'session:')) AS sessions,
	uniqExactIf(tenant, tenant != '') AS tenants, sumIf(weight, caller = '') AS anonymous`

// PeopleRow holds PeopleColumns.
type PeopleRow struct {
	Callers  uint64 `ch:"callers"`
	Sessions uint64 `ch:"sessions"`
	Tenants  uint64 `ch:"tenants"`
	// Anonymous counts the failures that name no caller.
	Anonymous float64 `ch:"anonymous"`
}
