-- A spike is a window of 30 s, 1 min or 5 min with too many refusals for its server. One that
-- ended in the last four minutes still counts, which keeps an alert from flapping.

{{define "spike.windows"}}
    SELECT server, apart, seconds, sums[1] AS refused, sums[3] AS refused_seen, sums[4] AS unrated_seen,
        -- Refusals are quick and so arrive before slow successes. Lest that pass for a spike,
        -- a short window is taken to hold at least its part of the five minutes' calls.
        greatest(sums[2], all_sums[3][2] * seconds / 300) AS total
    FROM (
        SELECT server, apart, time, counts, [
            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 25 PRECEDING),
            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 55 PRECEDING),
            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 295 PRECEDING)] AS all_sums
        FROM (
            SELECT server, {{.Apart}} AS apart, time, [
                sumIf(rated, {{.Args.hit}}), sumIf(rated, disposition != 'benign'),
                toFloat64(sumIf(seen, {{.Args.hit}} AND rated > 0)), toFloat64(sumIf(seen, {{.Args.hit}} AND rated = 0))] AS counts
            FROM calls(since = {{.Ago 540}}, until = {{.Now}}, step = 5)
            WHERE in_scope AND {{.Included}}
            GROUP BY server, apart, time))
    ARRAY JOIN all_sums AS sums, [30, 60, 300] AS seconds
    WHERE time >= {{.Ago 240}} AND counts[3] + counts[4] > 0
{{end}}

-- Given the share that is too high, whether a window is over it and not by chance. The last term
-- is Poisson's log-likelihood ratio against the share that would be normal. Against a
-- baseline, 16 leaves one chance in 10^8. Without one, that share is a generous guess and 10 will do.
{{define "spike.by_share"}}(refused_seen >= {{.Setting "spike_floor"}} AND refused >= too_high * total
        AND refused_seen * (log(refused / total / (too_high / ({{.Setting "spike_factor"}} * (1 - too_high) + too_high)) AS times) - 1 + 1 / times) >= if(known, 16, 10)){{end}}

{{define "spike.suspects"}}
    SELECT DISTINCT server, apart
    FROM (SELECT *, {{.Setting .Args.share}} AS too_high, false AS known FROM ({{template "spike.windows" .}}))
    WHERE {{template "spike.by_share" .}} OR unrated_seen >= {{.Setting "spike_floor"}}
{{end}}

{{define "spike.with"}}
WITH
(SELECT groupArray((server, apart)) FROM ({{template "spike.suspects" .}})) AS suspects,

-- The baseline is the median hour of a week that ended six hours ago, so an incident does not
-- become its own baseline. Failures-only sources have no share, and are judged by their count.
(
    SELECT groupArray((server, apart, too_high, too_many, known, usual, by_count))
    FROM (
        SELECT server, apart, too_high, too_many, known, usual, NOT max({{template "spike.by_share" .}} AS by_share) AS by_count
        FROM (
            SELECT *, rated_hours >= 6 AS known, {{.Setting .Args.share}} AS least_share,
                if(known, greatest(least_share, least(0.95, {{.Setting "spike_factor"}} * usual / (1 + ({{.Setting "spike_factor"}} - 1) * usual))),
                    least(3 * least_share, least_share + 0.05, (1 + least_share) / 2)) AS too_high,
                if(hours >= 6, 2 * {{.Setting "spike_factor"}} * usual_count / 3600, 0) AS too_many
            FROM ({{template "spike.windows" .}} AND notEmpty(suspects)) AS windows
            LEFT JOIN (
                SELECT server, apart, count() AS hours, countIf(total > 0) AS rated_hours,
                    quantileExactLowIf(0.5)(refused / total, total > 0) AS usual, quantileExact(0.75)(unrated_seen) AS usual_count
                FROM (
                    SELECT server, {{.Apart}} AS apart, sumIf(rated, {{.Args.hit}}) AS refused, sumIf(rated, disposition != 'benign') AS total,
                        sumIf(seen, {{.Args.hit}} AND rated = 0) AS unrated_seen
                    FROM calls(since = {{.HourOf 626400}}, until = {{.HourOf 21600}}, step = 3600)
                    WHERE notEmpty(suspects) AND has(suspects.1, server) AND in_scope AND {{.Included}}
                    GROUP BY server, apart, toStartOfHour(time))
                GROUP BY server, apart) AS baselines USING (server, apart))
        WHERE by_share OR unrated_seen >= greatest({{.Setting "spike_floor"}}, too_many * seconds + 3 * sqrt(too_many * seconds))
        GROUP BY server, apart, too_high, too_many, known, usual
        ORDER BY known DESC, floor(log10(max(refused + unrated_seen))) DESC, server, apart
        LIMIT {{.MaxAlerts}})
) AS spikes
{{end}}

{{define "spike.confirmed"}}{{template "spike.with" .}} SELECT arrayJoin(spikes){{end}}

{{template "spike.with" .}},

-- When it began: a running sum of the refusals above the threshold, which fades in five minutes,
-- starts afresh whenever it runs out. The latest run that reached the floor is the incident.
-- Beyond the last half hour or so, it works in whole hours.
(
    SELECT groupArray((server, apart, if(run.6 > 0, run.5, run.3), if(run.6 > 0, run.6, run.4), known, usual, by_count))
    FROM (
        SELECT server, apart, known, usual, by_count, arrayFold(
            -- r is (sum, end, start, refusals, start and refusals of the latest real run); p is (start, seconds, excess, refusals).
            (r, p) -> (
                (greatest(0, r.1 * exp((r.2 - p.1 - least(p.2, 300)) / 300) - drain * (p.1 - r.2)) AS carried) + p.3,
                p.1 + p.2,
                if(carried < 0.01, p.1, r.3) AS began,
                if(carried < 0.01, 0, r.4) + p.4 AS so_far,
                if((so_far >= enough AND carried + p.3 > 0) AS real, began, r.5),
                if(real, so_far, r.6)),
            arraySort(groupArray((start, seconds, (if(by_count, unrated_seen, refused - too_high * total) - drain * seconds) * least(1, 300 / seconds), refusals))),
            (0., 0., 0., 0., 0., 0.)) AS run
        FROM (
            SELECT server, {{.Apart}} AS apart, toFloat64(time) AS start, if(start < {{.HourOf 1800}}, 3600., 5.) AS seconds,
                sumIf(calls, {{.Args.hit}}) AS refusals, sumIf(rated, {{.Args.hit}}) AS refused, sumIf(rated, disposition != 'benign') AS total,
                toFloat64(sumIf(seen, {{.Args.hit}} AND rated = 0)) AS unrated_seen
            FROM (
                SELECT * REPLACE (toStartOfHour(time) AS time) FROM calls(since = {{.HourOf 172800}}, until = {{.HourOf 1800}}, step = 3600)
                UNION ALL
                SELECT * FROM calls(since = {{.HourOf 1800}}, until = {{.Now}}, step = 5))
            WHERE notEmpty(spikes) AND has(spikes.1, server) AND in_scope AND {{.Included}}
            GROUP BY server, apart, start) AS periods
        JOIN (
            SELECT (arrayJoin(spikes) AS s).1 AS server, s.2 AS apart, s.3 AS too_high, s.5 AS known, s.6 AS usual, s.7 AS by_count,
                if(by_count, greatest(s.4, {{.Setting "spike_floor"}} / 600), 0) AS drain, {{.Setting "spike_floor"}} AS enough) AS found USING (server, apart)
        GROUP BY server, apart, known, usual, by_count, drain, enough)
) AS runs,

{{template "subject"}} AS subject,
length(tenants.1) AS tenants_hit,
tenants.1[indexOf(tenants.2, arrayMax(tenants.2))] AS worst_tenant,
arrayMax(tenants.2) >= 0.9 * arraySum(tenants.2) AS one_stands_out,
multiIf(
    one_stands_out AND worst_tenant != '', 'one',
    by_count, 'some',
    if(one_stands_out, share >= 0.8, tenants_refused >= 0.8 * tenants_calling), 'all',
    'some') AS reach

SELECT toString(server) AS server, apart AS tenant,
    {{if .Args.payment}}
    multiIf(
        reach = 'one', concat('Tenant ', worst_tenant, ' is out of credit on ', if(server = '', 'an unnamed server', server)),
        reach = 'all', concat('The whole account is out of credit on ', subject),
        one_stands_out, concat('Some callers are out of credit on ', subject),
        concat(toString(tenants_hit), ' tenants are out of credit on ', subject))
    {{else}}
    concat(if(quota > 0.5, 'A quota is used up on ', 'Calls are being rate limited on '), subject,
        multiIf(apart != '', '', reach = 'one', concat(' for tenant ', worst_tenant), reach = 'all', ' for all callers', ''))
    {{end}}
    AS summary,
    trimRight(concat(
        {{template "count" "refusals"}}, ' calls refused since ', if(began <= {{.HourOf 1800}} + 60, 'about ', ''), {{template "time" "began"}},
        if(by_count, ', from a source that reports only failures',
            concat(': lately ', {{template "percent" "share"}}, ' of calls, ', if(known, concat('against a usual ', {{template "percent" "usual"}}), 'with no baseline yet'))),
        '. In the last ten minutes, tenants: ', {{template "top" "tenants"}},
        '; tools: ', {{template "top" "tools"}}, '. ',
        if(waits > 0, concat('Stated wait: typically ', formatReadableTimeDelta(ceil(usual_wait)), ', at most ', formatReadableTimeDelta(ceil(longest_wait)), '. '), 'No wait was stated. '),
        {{if .Args.payment}}
        multiIf(
            reach = 'one' AND others_served, 'Other tenants are being served, so this tenant has to add credit. ',
            reach = 'one', 'No other tenant has been served since, so check both its credit and the shared account. ',
            reach = 'all', 'Add credit to the account that all callers share. ',
            'Have these callers add credit. '),
        {{else}}
        if(reach = 'one', 'Slow this tenant down, or raise its limit. ', 'Slow the busiest callers down, or raise the limit. '),
        {{end}}
        advice)) AS description,
    toFloat64(greatest(refusals, 1)) AS value
FROM (
    SELECT server, apart, began, refusals, known, usual, by_count,
        sumMapIf([toString(tenant)], [calls], hit) AS tenants, sumMapIf([toString(tool)], [calls], hit) AS tools,
        sumIf(rated, hit) / greatest(sumIf(rated, disposition != 'benign'), 1) AS share,
        sumIf(calls, category = 'quota_exhausted') / greatest(sumIf(calls, hit), 1) AS quota,
        -- The first bucket holds calls from before the incident.
        uniqExactIf(tenant, hit) AS tenants_refused, uniqExactIf(tenant, hit OR category = 'ok' AND time > began) AS tenants_calling,
        tenants_calling > tenants_refused OR uniqExactIf(tenant, category = 'ok' AND time > began) > 1 AS others_served
    FROM (
        SELECT server, {{.Apart}} AS apart, time, tenant, tool, category, disposition, calls, rated, {{.Args.hit}} AS hit
        FROM calls(since = {{.Ago 600}}, until = {{.Now}}, step = 5)
        WHERE notEmpty(runs) AND has(runs.1, server) AND in_scope AND {{.Included}}) AS recent
    JOIN (SELECT (arrayJoin(runs) AS r).1 AS server, r.2 AS apart, toUInt32(r.3) AS began, r.4 AS refusals, r.5 AS known, r.6 AS usual, r.7 AS by_count) AS found USING (server, apart)
    WHERE time >= began
    GROUP BY server, apart, began, refusals, known, usual, by_count) AS incidents
LEFT JOIN (
    SELECT server, {{.Apart}} AS apart, count(retry_after_seconds) AS waits,
        -- A hint that differs from call to call is about one call.
        if(uniqExact(hint) = 1, any(toString(hint)), '') AS advice,
        ifNull(quantile(0.5)(retry_after_seconds), 0) AS usual_wait, ifNull(max(retry_after_seconds), 0) AS longest_wait
    FROM failures(since = {{.Ago 300}}, until = {{.Now}})
    WHERE notEmpty(runs) AND has(runs.1, server) AND in_scope AND {{.Args.hit}} AND {{.Included}}
    GROUP BY server, apart) AS verdicts USING (server, apart)
