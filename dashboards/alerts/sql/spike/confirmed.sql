-- Gives: server, apart, who, seconds, age, current, known, usual, too_high, too_many, by_count
--
-- Where successes take much longer than refusals, more traffic looks like a spike until its successes
-- come back. So there the spike must show among five minutes' calls that have had time to end, or else
-- the refusals must come four times as fast as would be a spike at the pace of those calls.
WITH start_age - 1.1 * healthy_takes BETWEEN 0 AND 300 AS complete

SELECT server, apart, who, seconds, age, current, known, usual, too_high, too_many, by_count,
    sumIf(started.refused, complete) AS refused, sumIf(started.total, complete) AS total, sumIf(started.refused_seen, complete) AS refused_seen,
    total / (maxIf(start_age, complete) - minIf(start_age, complete) + 5) AS earlier_pace
FROM (
    SELECT server, {{.Apart}} AS apart, {{template "who" .}} AS who, {{.Now}} - {{template "behind"}} - toInt64(time) AS start_age, {{template "spike.sums" .}}
    FROM calls(since = {{.Earliest}}, until = {{.Now}}, step = 5)
    WHERE {{template "those_servers" .}} AND in_scope AND {{.Included}}
    GROUP BY server, apart, who, start_age) AS started
RIGHT JOIN durations USING (server, apart, who)
GROUP BY server, apart, who, seconds, age, current, known, usual, too_high, too_many, by_count, healthy_takes, refusal_takes, pace
HAVING by_count OR healthy_takes <= refusal_takes + 30
    OR refused_seen >= {{.Setting "spike_floor"}} AND refused >= too_high * total
    OR total >= {{.Setting "spike_floor"}} AND pace >= least(4 * too_high, 0.8) * earlier_pace
