-- Ways to read the view calls that several rules share.

-- How far a row's source is behind. It needs the step progress.
{{define "behind"}}transform(source, ((SELECT (groupArray(source), groupArray(behind)) FROM progress) AS lags).1, lags.2, 0.){{end}}

-- The rows that can hold a call that ended in the last Args.recent seconds. In one statement, naming progress again would cost more than it saves.
{{define "recent calls"}}calls(since = {{.Earliest}}, until = {{.Now}}, step = 5)
        WHERE in_scope AND {{.Included}}{{if .Stepwise}} AND time >= toDateTime(assumeNotNull((SELECT min(earliest) FROM progress))){{end}}{{end}}

-- The calls that ended in those seconds of their source's data, each with its age by that measure. The view files
-- calls under their start, so a row is split by its histogram of durations. Those are good to 9%, which can make an age negative.
-- The ids are twice as quick to group by as the names.
{{define "ended"}}(
    SELECT server, apart, tenant, server_id, tenant_id, credential, disposition, worked, hit, in_rates,
        part * row_rated AS rated, part * row_seen AS seen, start_age - ms / 1000 AS age
    FROM (
        SELECT server, {{.Apart}} AS apart, tenant, {{template "id" "''"}} AS server_id, {{template "id" "tenant"}} AS tenant_id, credential, disposition,
            category = 'ok' AS worked, {{.Args.hit}} AS hit, {{inRates}} AS in_rates, rated AS row_rated, seen AS row_seen,
            {{.Now}} - {{template "behind"}} - toInt64(time) - 1 AS start_age,
            arrayFilter(ms -> ms > 2500, latency_ms) AS slow_ms,
            arraySlice(latency_calls, length(latency_ms) - length(slow_ms) + 1) / calls AS slow_parts
        FROM {{template "recent calls" .}}{{if not .Stepwise}} AND start_age - latency_ms[-1] / 1000 < {{.Args.recent}}{{end}})
    ARRAY JOIN arrayPushFront(slow_ms, 0) AS ms, arrayPushFront(slow_parts, 1 - arraySum(slow_parts)) AS part
    WHERE part > 1e-6 AND age < {{.Args.recent}}){{end}}

-- A number for a server and one of its tenants. Each name is hashed by itself, which ClickHouse does once for all its rows.
{{define "id"}}(toUInt64(cityHash64(server)) + 3 * toUInt64(cityHash64(apart)) + 5 * toUInt64(cityHash64({{.}}))){{end}}

-- Saves work on the rows that a join with the step before would drop.
{{define "those_servers"}}{{if .Stepwise}}server GLOBAL IN (SELECT server FROM {{.Previous}}){{else}}true{{end}}{{end}}

-- A row counts for its whole server, where who is empty, and again for its tenant.
{{define "who"}}arrayJoin(if(apart = '' AND {{template "is_named"}}{{if .Stepwise}} AND tenant GLOBAL IN (SELECT who FROM {{.Previous}}){{end}},
    ['', toString(tenant)], [''])){{end}}

{{define "is_named"}}tenant NOT IN ('', '(other)'){{end}}

-- The seconds in which three quarters of the calls that meet a condition end, or 0 if none says.
{{define "duration"}}ifNotFinite(quantileExactWeightedArrayIf(0.75)(latency_ms, CAST(latency_calls, 'Array(UInt64)'), {{.}}) / 1000, 0){{end}}

-- The seconds that a row's slowest call took.
{{define "slowest"}}toUInt32(latency_ms[-1] / 1000){{end}}
