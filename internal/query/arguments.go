package query

// ArgumentsIn is a subquery with a row for each argument of a tool that is rejected in a selection of the view outcomes.
// A failure that names several is in each one's row, and the items of a list count as one. The argument is empty where none is named.
func ArgumentsIn(outcomes string) string {
	return `(
		SELECT toString(f.server) AS server, toString(f.tool) AS tool, argument, sum(weight) AS failed, ` + PeopleColumns + `,
			countIf(retry != '') AS tried, countIf(retry = 'worked') AS fixed, max((time, message)).2 AS example,
			row_number() OVER (ORDER BY greatest(callers, tenants, 1) DESC, failed DESC, server, tool, argument) AS place
		FROM (
			SELECT *, arrayJoin(arrayDistinct(arrayMap(
				path -> arrayStringConcat(arrayMap(part -> if(match(part, '^[0-9]+\\z'), '*', part), splitByChar('.', path)), '.'),
				splitByString(', ', fields)))) AS argument
			FROM ` + outcomes + ` AND owner = 'caller' AND (fields != '' OR category = 'invalid_arguments')) AS f
		GROUP BY f.server, f.tool, argument)`
}
