-- The problems of a window, each with its latest failure, ranked by the people that they hit.
SELECT
    problem, server, callers, sessions, tenants, anonymous, failed, failed_before,
    if(seen_earlier, first_earlier, first_here) AS first_seen,
    toBool(NOT seen_earlier AND {can tell new}) AS is_new,
    arraySlice(arraySort((name, n) -> (-n, name), by_tool.1, by_tool.2), 1, 3) AS top_tools, length(by_tool.1) AS tool_count,
    latest.1 AS last_seen, latest.2 AS message, latest.3 AS category, latest.4 AS disposition, latest.5 AS owner,
    latest.6 AS action, latest.7 AS hint, latest.8 AS status, latest.9 AS trace_id, latest.10 AS request_id, latest.11 AS fingerprint,
    nullIf(latest.12, -1) AS confidence, latest.13 AS sure, latest.14 AS runner_up, latest.15 AS corrected_by,
    row_number() OVER (ORDER BY greatest(callers, tenants, 1) DESC, failed DESC, server, problem) AS place,
    row_number() OVER (PARTITION BY is_new ORDER BY greatest(callers, tenants, 1) DESC, failed DESC, server, problem) AS place_among_peers,
    -- Whatever its place, the largest problem whose failures mostly name no caller may have hit the most people.
    toBool(anonymous > failed / 2 AND row_number() OVER (ORDER BY anonymous > failed / 2 DESC, failed DESC, server, problem) = 1) AS unranked,
    count() OVER () AS all_problems, sum(failed) OVER () AS all_failures
FROM (
    SELECT toString(f.problem) AS problem, toString(f.server) AS server, {people}, sum(weight) AS failed, min(time) AS first_here,
        sumMapIf([toString(tool)], [weight], tool != '') AS by_tool,
        -- The message settles ties. Comparing whole rows would take twice as long.
        argMax((time, message, toString(category), toString(disposition), toString(owner), toString(action), toString(hint),
            status, trace_id, request_id, toString(fingerprint), ifNull(confidence, -1), sure, toString(runner_up), toString(corrected_by)),
            toUInt64(toUnixTimestamp64Micro(time)) * 1024 + cityHash64(message) % 1024) AS latest
    FROM (SELECT * FROM {failures}) AS f
    GROUP BY f.server, f.problem) AS here
LEFT JOIN (
    SELECT toString(problem) AS earlier_problem, true AS seen_earlier, min(time) AS first_earlier, sumIf(weight, time >= {before}) AS failed_before
    FROM {earlier failures}
    GROUP BY problem) AS earlier ON problem = earlier_problem
