-- Gives: server, apart, failures, latest, last_success, any_rated, sure_share, causes, tenants, tools
--
-- The streaks that are long and old enough.
WITH
    (SELECT arrayPushBack(arraySlice(arrayReverseSort(groupUniqArrayArray(hours)), 1, 48), 0) FROM suspects) AS detailed,
    {{.Setting .Args.streak}} AS enough

SELECT server, apart, sum(calls) AS failures, sum(seen) AS failures_seen, min(t) AS earliest, max(t) AS latest,
    any(call_worked) AS last_success, any(any_worked) > 0 AS proven, max(rated > 0) AS any_rated, sumIf(calls, sure) / failures AS sure_share,
    sumIf(seen, category = 'payment_required') AS unpaid,
    sumIf(seen, owner NOT IN ('caller', 'client')) AS not_callers,
    sumIf(seen, owner NOT IN ('caller', 'client') AND disposition = 'fatal') AS lasting,
    sumMap([{{template "cause"}}], [calls]) AS causes, sumMap([toString(tenant)], [calls]) AS tenants, sumMap([toString(tool)], [calls]) AS tools
FROM (
    SELECT *, maxIf(t + takes, worked AND is_call) OVER by_server AS call_worked, maxIf(t + takes, worked) OVER by_server AS any_worked,
        quantileExactIf(0.5)(takes, worked AND is_call) OVER by_server AS healthy_takes,
        uniqExactIf(intDiv(t, 3600), old_unrated) OVER by_server >= 6 AS routine
    FROM (
        SELECT toUInt32(time) AS t, least({{template "slowest"}}, 900) AS takes, tenant, tool, category, disposition, owner, sure, calls, seen, rated,
            category = 'payment_required' AND rated = 0 AND t < {{.Ago 21600}} AS old_unrated, {{template "streak.columns" .}}
        FROM (
            SELECT * FROM calls(since = {{.HourOf 604800}}, until = {{.Now}}, step = 0) WHERE toUInt32(toStartOfHour(time)) NOT IN detailed
            UNION ALL
            SELECT * FROM calls(since = {{.HourOf 604800}}, until = {{.Now}}, step = 5) WHERE toUInt32(toStartOfHour(time)) IN detailed)
        WHERE (server, apart) GLOBAL IN (SELECT server, apart FROM suspects) AND (worked OR failed OR old_unrated) AND {{.Included}})
    WINDOW by_server AS (PARTITION BY server, apart))
-- A failures-only source that always has some 402s is left to the spike rule.
WHERE failed AND t > if(is_call, call_worked, any_worked) AND (rated > 0 OR NOT routine)
GROUP BY server, apart
-- A slow success may still be on its way.
HAVING failures_seen >= enough AND earliest <= {{.Ago 120}} - 1.1 * any(healthy_takes)
    {{if not .Args.payment}}
    -- A burst proves little if it may pass or is the caller's doing, and the latter takes twice as many.
    AND (lasting >= enough OR latest - earliest >= 300 AND (not_callers >= enough OR failures_seen >= 2 * enough))
    AND NOT (unpaid >= {{.Setting "payment_streak"}} AND 2 * unpaid > failures_seen)
    {{end}}
ORDER BY proven DESC, floor(log10(failures)) DESC, server, apart
LIMIT {{.MaxAlerts}}
