-- Gives: server, apart, who, seconds, age, current, pace, known, usual, too_high, too_many, by_count
--
-- The servers and tenants with a window that is too far over its baseline, each with its worst.
-- A failures-only source has no share, and is judged by its count against too_many a second.
SELECT *, toBool(max(NOT fading) OVER subject) AS current, max(refused / seconds) OVER subject AS pace
FROM (
    SELECT *, {{.Setting .Args.share}} AS least_share, {{.Setting "spike_factor"}} AS factor,
        if(known, greatest(least_share, least(0.95, factor * usual / (1 + (factor - 1) * usual))),
            least(3 * least_share, least_share + 0.05, (1 + least_share) / 2)) AS too_high,
        2 * factor * usual_count / 3600 AS too_many,
        {{template "spike.normal" .}} AS normal, {{template "spike.evidence"}} AS evidence,
        toBool(NOT {{template "spike.by_share" .}}) AS by_count
    FROM baselines
    WHERE NOT by_count OR unrated_seen >= greatest({{template "spike.count_floor" .}}, too_many * seconds + 3 * sqrt(too_many * seconds)))
WINDOW subject AS (PARTITION BY server, apart, who)
ORDER BY by_count, if(by_count, unrated_seen, evidence) DESC, age
LIMIT 1 BY server, apart, who
