-- Each problem's outcomes, and what its unchanged retries say of its disposition.
SELECT
    problem, server, failed, verdicts, repeated, early, missed, tried, worked, wait, stated_wait, tried_by_wait, worked_by_wait,
    latest.2 AS message, latest.3 AS category, latest.4 AS disposition, latest.5 AS fingerprint,
    worked / nullIf(tried, 0) AS share,
    -- A Wilson interval at 95%. One agent's loop is not many trials, so it counts once in ten minutes.
    greatest(episodes, worked, 1) AS trials,
    share + 1.9208 / trials AS centre, 1.96 * sqrt(share * (1 - share) / trials + 0.9604 / trials / trials) AS spread,
    if(share = 0, 0, (centre - spread) / (1 + 3.8416 / trials)) AS low, if(share = 1, 1, (centre + spread) / (1 + 3.8416 / trials)) AS high,
    -- A quota outlasts the window in which retries are seen, and new credentials change a call unseen.
    multiIf(trials < {enough}, '',
        ifNull(high < 0.2 AND share < 0.05, 0) AND category != 'quota_exhausted', 'fatal',
        ifNull(low > 0.2, 0) AND category NOT IN ('unauthenticated', 'insufficient_scope'), 'retryable', '') AS observed
FROM (
    WITH
        -- A retry before the stated wait was over is no test.
        retry != '' AND (retry_arguments = 'same' OR retry_arguments = 'unknown' AND owner != 'caller')
            AND ifNull(retry_seconds >= ifNull(retry_after_seconds, 0), 0) AS fair,
        toUInt32(roundDown(ifNull(retry_seconds, 0), [0, 1, 10, 60, 600])) AS waited
    SELECT toString(f.problem) AS problem, toString(f.server) AS server, sum(weight) AS failed, {fate},
        countIf(fair) AS tried, countIf(fair AND retry = 'worked') AS worked, uniqExactIf(episode, fair) AS episodes,
        quantileExactIf(0.5)(retry_seconds, fair AND retry = 'worked') AS wait, quantileExact(0.5)(retry_after_seconds) AS stated_wait,
        sumMapIf(map(waited, toUInt64(1)), fair) AS tried_by_wait, sumMapIf(map(waited, toUInt64(1)), fair AND retry = 'worked') AS worked_by_wait,
        max((time, message, toString(category), toString(disposition), toString(fingerprint))) AS latest
    FROM (SELECT * FROM {outcomes}) AS f
    GROUP BY f.server, f.problem)
