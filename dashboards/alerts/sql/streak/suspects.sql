-- Gives: server, apart, hours
--
-- The servers that may have a streak. Hours cannot say what came first within them, so this names the
-- ones to be read in detail.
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
                -- Most servers have just had a success, or nothing since their last. A shard could not read the view, so it is sent the list.
                AND (server, apart) GLOBAL NOT IN (SELECT arrayJoin((
                    SELECT groupArray((toString(server), apart))
                    FROM (
                        SELECT server, {{.Apart}} AS apart FROM calls(since = {{template "streak.newest" .}} - 900, until = {{.Now}}, step = 5)
                        WHERE {{.Included}}
                        GROUP BY server, apart
                        HAVING maxIf(toUInt32(time) + {{template "slowest"}}, category = 'ok' AND method = 'tools/call') >= least({{.Ago 60}}, toUInt32(max(time))))))))
        GROUP BY server, apart, hour)
    WINDOW by_server AS (PARTITION BY server, apart))
GROUP BY server, apart, call_worked, any_worked
HAVING sumIf(call_failures, hour >= call_worked) + sumIf(other_failures, hour >= any_worked) >= {{.Setting .Args.streak}}
    {{if not .Args.payment}}
    -- What a gateway refuses before routing has no server, while its successes do.
    AND (server != '' OR any_worked > 0)
    {{end}}
