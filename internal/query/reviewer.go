package query

// ReviewerRequests counts, over the table reviews, the requests that the daily limit applies to at a time.
func ReviewerRequests(now string) string {
	return "countIf(event = 'asked' AND time > " + now + " - 86400)"
}

// ReviewerStatus has one row if a reviewer was at work in the week up to a time. trouble is empty if its latest request went well.
func ReviewerStatus(now string) string {
	return `(
		SELECT argMax(toString(model), time) AS latest_model, ` + ReviewerRequests(now) + ` AS requests, uniqExactIf(problem, event = 'answered') AS answers,
			toDateTime(maxIf(time, event = 'asked')) AS last_asked, argMaxIf(if(event = 'answered', '', text), time, event != 'asked') AS trouble
		FROM reviews WHERE time < ` + now + ` + 1 HAVING max(time) > ` + now + ` - 604800)`
}
