-- A streak is the failures since a server's last success. It is looked for in a whole week, so
-- that it ends with a success and not because callers gave up.

-- A failed tool call waits for a tool call that works: a revoked key still lists its tools.
-- A failure to connect waits for any success. A 405 or a probe is followed by nothing, rightly.
{{define "streak.columns"}}
        server, {{.Apart}} AS apart, category = 'ok' AS worked, method = 'tools/call' AS is_call,
        {{if .Args.payment}}
        -- A failures-only source never ends a streak, so its refusals count for an hour.
        category = 'payment_required' AND (rated > 0 OR time >= {{.Ago 3600}})
        {{else}}
        NOT worked AND rated > 0 AND category != 'cancelled' AND NOT (category = 'handshake' AND status = 405)
            AND method IN ('tools/call', '', 'initialize', 'server/discover', 'tools/list')
        {{end}}
        AS failed
{{end}}

-- Hours cannot say what came first within them, so this names the ones to be read in detail.
{{define "streak.suspects"}}
    SELECT server, apart, arrayFilter(h -> h > 0, [call_worked, any_worked, maxIf(hour, call_failures + other_failures > 0)]) AS hours
    FROM (
        SELECT *, maxIf(hour, calls_worked) OVER by_server AS call_worked, maxIf(hour, some_worked) OVER by_server AS any_worked
        FROM (
            SELECT server, apart, toUInt32(toStartOfHour(time)) AS hour, max(worked AND is_call) AS calls_worked, max(worked) AS some_worked,
                sumIf(seen, failed AND is_call) AS call_failures, sumIf(seen, failed AND NOT is_call) AS other_failures
            FROM (
                SELECT time, seen, {{template "streak.columns" .}}
                FROM calls(since = {{.HourOf 604800}}, until = {{.Now}}, step = 0)
                WHERE server != '(other)' AND {{.Included}}
                    -- Most servers have just had a success.
                    AND (server, apart) GLOBAL NOT IN (
                        SELECT server, {{.Apart}} FROM calls(since = {{.Ago 60}}, until = {{.Now}}, step = 5)
                        WHERE category = 'ok' AND method = 'tools/call' AND {{.Included}}))
            GROUP BY server, apart, hour)
        WINDOW by_server AS (PARTITION BY server, apart))
    GROUP BY server, apart, call_worked, any_worked
    HAVING sumIf(call_failures, hour >= call_worked) + sumIf(other_failures, hour >= any_worked) >= {{.Setting .Args.streak}}
        {{if not .Args.payment}}
        -- What a gateway refuses before routing has no server, while its successes do.
        AND (server != '' OR any_worked > 0)
        {{end}}
{{end}}

WITH
(SELECT groupArray((server, apart, hours)) FROM ({{template "streak.suspects" .}})) AS suspects,
arrayPushBack(arraySlice(arrayReverseSort(arrayDistinct(arrayFlatten(suspects.3))), 1, 48), 0) AS detailed,
{{.Setting .Args.streak}} AS enough,
{{template "subject"}} AS subject

SELECT toString(server) AS server, apart AS tenant,
    {{if .Args.payment}}
    concat(if(length(tenants.1) = 1 AND tenants.1[1] != '' AND apart = '', concat('Tenant ', tenants.1[1], ' is out of credit on '), 'Out of credit on '), subject) AS summary,
    {{else}}
    concat('No call to ', subject, ' succeeds') AS summary,
    {{end}}
    concat(
        {{template "count" "failures"}}, {{if .Args.payment}}' calls were refused for payment '{{else}}' requests failed '{{end}},
        multiIf(NOT any_rated, 'in the last hour, by a source that reports only failures',
            last_success > 0, concat('since the last success, at ', {{template "time" "last_success"}}), 'with no success on record'),
        '; the latest at ', {{template "time" "latest"}}, '. ',
        {{if not .Args.payment}}
        'Causes: ', {{template "top" "causes"}}, '. ',
        {{end}}
        'Tenants: ', {{template "top" "tenants"}}, '. Tools: ', {{template "top" "tools"}}, '. ',
        {{if .Args.payment}}'Add credit: waiting will not help. '{{else}}'Fix the leading cause. '{{end}}, 'One successful call resolves this.') AS description,
    failures AS value
FROM (
    SELECT server, apart, sum(calls) AS failures, sum(seen) AS failures_seen, min(t) AS earliest, max(t) AS latest,
        any(call_worked) AS last_success, any(any_worked) > 0 AS proven, max(rated > 0) AS any_rated,
        sumIf(seen, category = 'payment_required') AS unpaid,
        sumIf(seen, owner NOT IN ('caller', 'client')) AS not_callers,
        sumIf(seen, owner NOT IN ('caller', 'client') AND disposition = 'fatal') AS lasting,
        sumMap([toString(category)], [calls]) AS causes, sumMap([toString(tenant)], [calls]) AS tenants, sumMap([toString(tool)], [calls]) AS tools
    FROM (
        SELECT *, maxIf(t, worked AND is_call) OVER by_server AS call_worked, maxIf(t, worked) OVER by_server AS any_worked,
            uniqExactIf(intDiv(t, 3600), old_unrated) OVER by_server >= 6 AS routine
        FROM (
            SELECT toUInt32(time) AS t, tenant, tool, category, disposition, owner, calls, seen, rated,
                category = 'payment_required' AND rated = 0 AND t < {{.Ago 21600}} AS old_unrated, {{template "streak.columns" .}}
            FROM (
                SELECT * FROM calls(since = {{.HourOf 604800}}, until = {{.Now}}, step = 0) WHERE toUInt32(toStartOfHour(time)) NOT IN detailed
                UNION ALL
                SELECT * FROM calls(since = {{.HourOf 604800}}, until = {{.Now}}, step = 5) WHERE toUInt32(toStartOfHour(time)) IN detailed)
            WHERE notEmpty(suspects) AND has(suspects.1, server) AND has(arrayZip(suspects.1, suspects.2), (server, apart)) AND (worked OR failed OR old_unrated) AND {{.Included}})
        WINDOW by_server AS (PARTITION BY server, apart))
    -- A failures-only source that always has some 402s is left to the spike rule.
    WHERE failed AND t > if(is_call, call_worked, any_worked) AND (rated > 0 OR NOT routine)
    GROUP BY server, apart)
-- A slow success may still be on its way.
WHERE failures_seen >= enough AND earliest <= {{.Ago 120}}
    {{if not .Args.payment}}
    -- A burst proves little if it may pass or is the caller's doing, and the latter takes twice as many.
    AND (lasting >= enough OR latest - earliest >= 300 AND (not_callers >= enough OR failures_seen >= 2 * enough))
    AND NOT (unpaid >= {{.Setting "payment_streak"}} AND 2 * unpaid > failures_seen)
    {{end}}
ORDER BY proven DESC, floor(log10(failures)) DESC, server, apart
LIMIT {{.MaxAlerts}}
