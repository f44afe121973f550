-- Gives: server, apart, who, fellows, credential, known, usual, by_count, began, refusals
--
-- When each began, and its refusals since. A running sum of the refusals above the threshold fades in five
-- minutes, and starts afresh whenever it runs out. The latest run that reached the floor is the incident.
-- Beyond the last half hour or so, it works in whole hours.
SELECT *, toUInt32(if(run.6 > 0, run.5, run.3)) AS began, if(run.6 > 0, run.6, run.4) AS refusals
FROM (
    SELECT server, apart, who, fellows, credential, known, usual, by_count, arrayFold(
        -- r is (sum, end, start, refusals, start and refusals of the latest real run); p is (start, seconds, excess, refusals).
        (r, p) -> (
            (greatest(0, r.1 * exp((r.2 - p.1 - least(p.2, 300)) / 300) - drain * (p.1 - r.2)) AS carried) + p.3,
            p.1 + p.2,
            if(carried < 0.01, p.1, r.3) AS run_start,
            if(carried < 0.01, 0, r.4) + p.4 AS so_far,
            if((so_far >= enough AND carried + p.3 > 0) AS real, run_start, r.5),
            if(real, so_far, r.6)),
        arraySort(groupArray((start, seconds, (if(by_count, unrated_seen, refused - too_high * total) - drain * seconds) * least(1, 300 / seconds), weighted))),
        (0., 0., 0., 0., 0., 0.)) AS run
    FROM (
        SELECT server, {{.Apart}} AS apart, {{template "who" .}} AS who, toFloat64(time) AS start, if(start < {{.HourOf 1800}}, 3600., 5.) AS seconds,
            sumIf(calls, {{.Args.hit}}) AS weighted, {{template "spike.sums" .}}
        FROM (
            SELECT * REPLACE (toStartOfHour(time) AS time) FROM calls(since = {{.HourOf 172800}}, until = {{.HourOf 1800}}, step = 3600)
            UNION ALL
            SELECT * FROM calls(since = {{.HourOf 1800}}, until = {{.Now}}, step = 5))
        WHERE {{template "those_servers" .}} AND in_scope AND {{.Included}}
        GROUP BY server, apart, who, start) AS periods
    JOIN (SELECT *, {{.Setting "spike_floor"}} AS enough, if(by_count, greatest(too_many, enough / 600), 0) AS drain FROM subjects) AS found USING (server, apart, who)
    GROUP BY server, apart, who, fellows, credential, known, usual, by_count, drain, enough)
