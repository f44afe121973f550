# Written by faultline dashboards. Change the configuration, not this file.
apiVersion: 1
groups:
  - folder: Faultline
    interval: 10s
    name: faultline-10s
    orgId: 1
    rules:
      - annotations:
          dashboard_url: '{{ reReplaceAll "/+$" "" (print externalURL) }}/d/faultline-limits?from=now-1h&to=now&var-server={{ printf "%X" (or $labels.server "\t") }}{{ with $labels.tenant }}&var-tenant={{ printf "%X" . }}{{ end }}'
          description: '{{ or $values.Text.Labels.description "See the dashboard." }}'
          runbook_url: http://127.0.0.1:4380/runbooks/PaymentRequiredSpike
          summary: '{{ or $values.Text.Labels.summary (print "PaymentRequiredSpike: " $labels.server) }}'
        condition: Firing
        data:
          - datasourceUid: faultline-clickhouse
            model:
              datasource:
                type: grafana-clickhouse-datasource
                uid: faultline-clickhouse
              editorType: sql
              format: 1
              pluginVersion: 4.20.0
              queryType: table
              rawSql: |-
                SELECT server, tenant, value FROM (
                WITH
                (SELECT groupArray((server, apart)) FROM (
                    SELECT DISTINCT server, apart
                    FROM (SELECT *, 0.01 AS too_high, false AS known FROM (
                    SELECT server, apart, seconds, sums[1] AS refused, sums[3] AS refused_seen, sums[4] AS unrated_seen,
                        greatest(sums[2], all_sums[3][2] * seconds / 300) AS total
                    FROM (
                        SELECT server, apart, time, counts, [
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 25 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 55 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 295 PRECEDING)] AS all_sums
                        FROM (
                            SELECT server, if(false, toString(tenant), '') AS apart, time, [
                                sumIf(rated, category = 'payment_required'), sumIf(rated, disposition != 'benign'),
                                toFloat64(sumIf(seen, category = 'payment_required' AND rated > 0)), toFloat64(sumIf(seen, category = 'payment_required' AND rated = 0))] AS counts
                            FROM calls(since = toUInt32($__toTime) - 540, until = toUInt32($__toTime), step = 5)
                            WHERE in_scope AND true
                            GROUP BY server, apart, time))
                    ARRAY JOIN all_sums AS sums, [30, 60, 300] AS seconds
                    WHERE time >= toUInt32($__toTime) - 240 AND counts[3] + counts[4] > 0
                ))
                    WHERE (refused_seen >= 10 AND refused >= too_high * total
                        AND refused_seen * (log(refused / total / (too_high / (3 * (1 - too_high) + too_high)) AS times) - 1 + 1 / times) >= if(known, 16, 10)) OR unrated_seen >= 10
                )) AS suspects,
                (
                    SELECT groupArray((server, apart, too_high, too_many, known, usual, by_count))
                    FROM (
                        SELECT server, apart, too_high, too_many, known, usual, NOT max((refused_seen >= 10 AND refused >= too_high * total
                        AND refused_seen * (log(refused / total / (too_high / (3 * (1 - too_high) + too_high)) AS times) - 1 + 1 / times) >= if(known, 16, 10)) AS by_share) AS by_count
                        FROM (
                            SELECT *, rated_hours >= 6 AS known, 0.01 AS least_share,
                                if(known, greatest(least_share, least(0.95, 3 * usual / (1 + (3 - 1) * usual))),
                                    least(3 * least_share, least_share + 0.05, (1 + least_share) / 2)) AS too_high,
                                if(hours >= 6, 2 * 3 * usual_count / 3600, 0) AS too_many
                            FROM (
                    SELECT server, apart, seconds, sums[1] AS refused, sums[3] AS refused_seen, sums[4] AS unrated_seen,
                        greatest(sums[2], all_sums[3][2] * seconds / 300) AS total
                    FROM (
                        SELECT server, apart, time, counts, [
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 25 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 55 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 295 PRECEDING)] AS all_sums
                        FROM (
                            SELECT server, if(false, toString(tenant), '') AS apart, time, [
                                sumIf(rated, category = 'payment_required'), sumIf(rated, disposition != 'benign'),
                                toFloat64(sumIf(seen, category = 'payment_required' AND rated > 0)), toFloat64(sumIf(seen, category = 'payment_required' AND rated = 0))] AS counts
                            FROM calls(since = toUInt32($__toTime) - 540, until = toUInt32($__toTime), step = 5)
                            WHERE in_scope AND true
                            GROUP BY server, apart, time))
                    ARRAY JOIN all_sums AS sums, [30, 60, 300] AS seconds
                    WHERE time >= toUInt32($__toTime) - 240 AND counts[3] + counts[4] > 0
                 AND notEmpty(suspects)) AS windows
                            LEFT JOIN (
                                SELECT server, apart, count() AS hours, countIf(total > 0) AS rated_hours,
                                    quantileExactLowIf(0.5)(refused / total, total > 0) AS usual, quantileExact(0.75)(unrated_seen) AS usual_count
                                FROM (
                                    SELECT server, if(false, toString(tenant), '') AS apart, sumIf(rated, category = 'payment_required') AS refused, sumIf(rated, disposition != 'benign') AS total,
                                        sumIf(seen, category = 'payment_required' AND rated = 0) AS unrated_seen
                                    FROM calls(since = intDiv(toUInt32($__toTime) - 626400, 3600) * 3600, until = intDiv(toUInt32($__toTime) - 21600, 3600) * 3600, step = 3600)
                                    WHERE notEmpty(suspects) AND has(suspects.1, server) AND in_scope AND true
                                    GROUP BY server, apart, toStartOfHour(time))
                                GROUP BY server, apart) AS baselines USING (server, apart))
                        WHERE by_share OR unrated_seen >= greatest(10, too_many * seconds + 3 * sqrt(too_many * seconds))
                        GROUP BY server, apart, too_high, too_many, known, usual
                        ORDER BY known DESC, floor(log10(max(refused + unrated_seen))) DESC, server, apart
                        LIMIT 50)
                ) AS spikes
                ,
                (
                    SELECT groupArray((server, apart, if(run.6 > 0, run.5, run.3), if(run.6 > 0, run.6, run.4), known, usual, by_count))
                    FROM (
                        SELECT server, apart, known, usual, by_count, arrayFold(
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
                            SELECT server, if(false, toString(tenant), '') AS apart, toFloat64(time) AS start, if(start < intDiv(toUInt32($__toTime) - 1800, 3600) * 3600, 3600., 5.) AS seconds,
                                sumIf(calls, category = 'payment_required') AS refusals, sumIf(rated, category = 'payment_required') AS refused, sumIf(rated, disposition != 'benign') AS total,
                                toFloat64(sumIf(seen, category = 'payment_required' AND rated = 0)) AS unrated_seen
                            FROM (
                                SELECT * REPLACE (toStartOfHour(time) AS time) FROM calls(since = intDiv(toUInt32($__toTime) - 172800, 3600) * 3600, until = intDiv(toUInt32($__toTime) - 1800, 3600) * 3600, step = 3600)
                                UNION ALL
                                SELECT * FROM calls(since = intDiv(toUInt32($__toTime) - 1800, 3600) * 3600, until = toUInt32($__toTime), step = 5))
                            WHERE notEmpty(spikes) AND has(spikes.1, server) AND in_scope AND true
                            GROUP BY server, apart, start) AS periods
                        JOIN (
                            SELECT (arrayJoin(spikes) AS s).1 AS server, s.2 AS apart, s.3 AS too_high, s.5 AS known, s.6 AS usual, s.7 AS by_count,
                                if(by_count, greatest(s.4, 10 / 600), 0) AS drain, 10 AS enough) AS found USING (server, apart)
                        GROUP BY server, apart, known, usual, by_count, drain, enough)
                ) AS runs,
                concat(if(server = '', 'an unnamed server', server), if(apart = '', '', concat(' for tenant ', apart))) AS subject,
                length(tenants.1) AS tenants_hit,
                tenants.1[indexOf(tenants.2, arrayMax(tenants.2))] AS worst_tenant,
                arrayMax(tenants.2) >= 0.9 * arraySum(tenants.2) AS one_stands_out,
                multiIf(
                    one_stands_out AND worst_tenant != '', 'one',
                    by_count, 'some',
                    if(one_stands_out, share >= 0.8, tenants_refused >= 0.8 * tenants_calling), 'all',
                    'some') AS reach
                SELECT toString(server) AS server, apart AS tenant,
                    multiIf(
                        reach = 'one', concat('Tenant ', worst_tenant, ' is out of credit on ', if(server = '', 'an unnamed server', server)),
                        reach = 'all', concat('The whole account is out of credit on ', subject),
                        one_stands_out, concat('Some callers are out of credit on ', subject),
                        concat(toString(tenants_hit), ' tenants are out of credit on ', subject))
                    AS summary,
                    trimRight(concat(
                        toString(toUInt64(round(refusals))), ' calls refused since ', if(began <= intDiv(toUInt32($__toTime) - 1800, 3600) * 3600 + 60, 'about ', ''), formatDateTime(toDateTime(began, 'UTC'), '%F %R UTC'),
                        if(by_count, ', from a source that reports only failures',
                            concat(': lately ', concat(toString(round(100 * share, 1)), '%'), ' of calls, ', if(known, concat('against a usual ', concat(toString(round(100 * usual, 1)), '%')), 'with no baseline yet'))),
                        '. In the last ten minutes, tenants: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tenants.1, tenants.2)), 1, 3)), ', ')
                        || if(length(tenants.1) > 3, concat(' and ', toString(length(tenants.1) - 3), ' more'), ''),
                        '; tools: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tools.1, tools.2)), 1, 3)), ', ')
                        || if(length(tools.1) > 3, concat(' and ', toString(length(tools.1) - 3), ' more'), ''), '. ',
                        if(waits > 0, concat('Stated wait: typically ', formatReadableTimeDelta(ceil(usual_wait)), ', at most ', formatReadableTimeDelta(ceil(longest_wait)), '. '), 'No wait was stated. '),
                        multiIf(
                            reach = 'one' AND others_served, 'Other tenants are being served, so this tenant has to add credit. ',
                            reach = 'one', 'No other tenant has been served since, so check both its credit and the shared account. ',
                            reach = 'all', 'Add credit to the account that all callers share. ',
                            'Have these callers add credit. '),
                        advice)) AS description,
                    toFloat64(greatest(refusals, 1)) AS value
                FROM (
                    SELECT server, apart, began, refusals, known, usual, by_count,
                        sumMapIf([toString(tenant)], [calls], hit) AS tenants, sumMapIf([toString(tool)], [calls], hit) AS tools,
                        sumIf(rated, hit) / greatest(sumIf(rated, disposition != 'benign'), 1) AS share,
                        sumIf(calls, category = 'quota_exhausted') / greatest(sumIf(calls, hit), 1) AS quota,
                        uniqExactIf(tenant, hit) AS tenants_refused, uniqExactIf(tenant, hit OR category = 'ok' AND time > began) AS tenants_calling,
                        tenants_calling > tenants_refused OR uniqExactIf(tenant, category = 'ok' AND time > began) > 1 AS others_served
                    FROM (
                        SELECT server, if(false, toString(tenant), '') AS apart, time, tenant, tool, category, disposition, calls, rated, category = 'payment_required' AS hit
                        FROM calls(since = toUInt32($__toTime) - 600, until = toUInt32($__toTime), step = 5)
                        WHERE notEmpty(runs) AND has(runs.1, server) AND in_scope AND true) AS recent
                    JOIN (SELECT (arrayJoin(runs) AS r).1 AS server, r.2 AS apart, toUInt32(r.3) AS began, r.4 AS refusals, r.5 AS known, r.6 AS usual, r.7 AS by_count) AS found USING (server, apart)
                    WHERE time >= began
                    GROUP BY server, apart, began, refusals, known, usual, by_count) AS incidents
                LEFT JOIN (
                    SELECT server, if(false, toString(tenant), '') AS apart, count(retry_after_seconds) AS waits,
                        if(uniqExact(hint) = 1, any(toString(hint)), '') AS advice,
                        ifNull(quantile(0.5)(retry_after_seconds), 0) AS usual_wait, ifNull(max(retry_after_seconds), 0) AS longest_wait
                    FROM failures(since = toUInt32($__toTime) - 300, until = toUInt32($__toTime))
                    WHERE notEmpty(runs) AND has(runs.1, server) AND in_scope AND category = 'payment_required' AND true
                    GROUP BY server, apart) AS verdicts USING (server, apart)
                )
              refId: Alerts
            refId: Alerts
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: faultline-clickhouse
            model:
              datasource:
                type: grafana-clickhouse-datasource
                uid: faultline-clickhouse
              editorType: sql
              format: 1
              pluginVersion: 4.20.0
              queryType: table
              rawSql: |-
                WITH
                (SELECT groupArray((server, apart)) FROM (
                    SELECT DISTINCT server, apart
                    FROM (SELECT *, 0.01 AS too_high, false AS known FROM (
                    SELECT server, apart, seconds, sums[1] AS refused, sums[3] AS refused_seen, sums[4] AS unrated_seen,
                        greatest(sums[2], all_sums[3][2] * seconds / 300) AS total
                    FROM (
                        SELECT server, apart, time, counts, [
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 25 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 55 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 295 PRECEDING)] AS all_sums
                        FROM (
                            SELECT server, if(false, toString(tenant), '') AS apart, time, [
                                sumIf(rated, category = 'payment_required'), sumIf(rated, disposition != 'benign'),
                                toFloat64(sumIf(seen, category = 'payment_required' AND rated > 0)), toFloat64(sumIf(seen, category = 'payment_required' AND rated = 0))] AS counts
                            FROM calls(since = toUInt32($__toTime) - 540, until = toUInt32($__toTime), step = 5)
                            WHERE in_scope AND true
                            GROUP BY server, apart, time))
                    ARRAY JOIN all_sums AS sums, [30, 60, 300] AS seconds
                    WHERE time >= toUInt32($__toTime) - 240 AND counts[3] + counts[4] > 0
                ))
                    WHERE (refused_seen >= 10 AND refused >= too_high * total
                        AND refused_seen * (log(refused / total / (too_high / (3 * (1 - too_high) + too_high)) AS times) - 1 + 1 / times) >= if(known, 16, 10)) OR unrated_seen >= 10
                )) AS suspects,
                (
                    SELECT groupArray((server, apart, too_high, too_many, known, usual, by_count))
                    FROM (
                        SELECT server, apart, too_high, too_many, known, usual, NOT max((refused_seen >= 10 AND refused >= too_high * total
                        AND refused_seen * (log(refused / total / (too_high / (3 * (1 - too_high) + too_high)) AS times) - 1 + 1 / times) >= if(known, 16, 10)) AS by_share) AS by_count
                        FROM (
                            SELECT *, rated_hours >= 6 AS known, 0.01 AS least_share,
                                if(known, greatest(least_share, least(0.95, 3 * usual / (1 + (3 - 1) * usual))),
                                    least(3 * least_share, least_share + 0.05, (1 + least_share) / 2)) AS too_high,
                                if(hours >= 6, 2 * 3 * usual_count / 3600, 0) AS too_many
                            FROM (
                    SELECT server, apart, seconds, sums[1] AS refused, sums[3] AS refused_seen, sums[4] AS unrated_seen,
                        greatest(sums[2], all_sums[3][2] * seconds / 300) AS total
                    FROM (
                        SELECT server, apart, time, counts, [
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 25 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 55 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 295 PRECEDING)] AS all_sums
                        FROM (
                            SELECT server, if(false, toString(tenant), '') AS apart, time, [
                                sumIf(rated, category = 'payment_required'), sumIf(rated, disposition != 'benign'),
                                toFloat64(sumIf(seen, category = 'payment_required' AND rated > 0)), toFloat64(sumIf(seen, category = 'payment_required' AND rated = 0))] AS counts
                            FROM calls(since = toUInt32($__toTime) - 540, until = toUInt32($__toTime), step = 5)
                            WHERE in_scope AND true
                            GROUP BY server, apart, time))
                    ARRAY JOIN all_sums AS sums, [30, 60, 300] AS seconds
                    WHERE time >= toUInt32($__toTime) - 240 AND counts[3] + counts[4] > 0
                 AND notEmpty(suspects)) AS windows
                            LEFT JOIN (
                                SELECT server, apart, count() AS hours, countIf(total > 0) AS rated_hours,
                                    quantileExactLowIf(0.5)(refused / total, total > 0) AS usual, quantileExact(0.75)(unrated_seen) AS usual_count
                                FROM (
                                    SELECT server, if(false, toString(tenant), '') AS apart, sumIf(rated, category = 'payment_required') AS refused, sumIf(rated, disposition != 'benign') AS total,
                                        sumIf(seen, category = 'payment_required' AND rated = 0) AS unrated_seen
                                    FROM calls(since = intDiv(toUInt32($__toTime) - 626400, 3600) * 3600, until = intDiv(toUInt32($__toTime) - 21600, 3600) * 3600, step = 3600)
                                    WHERE notEmpty(suspects) AND has(suspects.1, server) AND in_scope AND true
                                    GROUP BY server, apart, toStartOfHour(time))
                                GROUP BY server, apart) AS baselines USING (server, apart))
                        WHERE by_share OR unrated_seen >= greatest(10, too_many * seconds + 3 * sqrt(too_many * seconds))
                        GROUP BY server, apart, too_high, too_many, known, usual
                        ORDER BY known DESC, floor(log10(max(refused + unrated_seen))) DESC, server, apart
                        LIMIT 50)
                ) AS spikes
                ,
                (
                    SELECT groupArray((server, apart, if(run.6 > 0, run.5, run.3), if(run.6 > 0, run.6, run.4), known, usual, by_count))
                    FROM (
                        SELECT server, apart, known, usual, by_count, arrayFold(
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
                            SELECT server, if(false, toString(tenant), '') AS apart, toFloat64(time) AS start, if(start < intDiv(toUInt32($__toTime) - 1800, 3600) * 3600, 3600., 5.) AS seconds,
                                sumIf(calls, category = 'payment_required') AS refusals, sumIf(rated, category = 'payment_required') AS refused, sumIf(rated, disposition != 'benign') AS total,
                                toFloat64(sumIf(seen, category = 'payment_required' AND rated = 0)) AS unrated_seen
                            FROM (
                                SELECT * REPLACE (toStartOfHour(time) AS time) FROM calls(since = intDiv(toUInt32($__toTime) - 172800, 3600) * 3600, until = intDiv(toUInt32($__toTime) - 1800, 3600) * 3600, step = 3600)
                                UNION ALL
                                SELECT * FROM calls(since = intDiv(toUInt32($__toTime) - 1800, 3600) * 3600, until = toUInt32($__toTime), step = 5))
                            WHERE notEmpty(spikes) AND has(spikes.1, server) AND in_scope AND true
                            GROUP BY server, apart, start) AS periods
                        JOIN (
                            SELECT (arrayJoin(spikes) AS s).1 AS server, s.2 AS apart, s.3 AS too_high, s.5 AS known, s.6 AS usual, s.7 AS by_count,
                                if(by_count, greatest(s.4, 10 / 600), 0) AS drain, 10 AS enough) AS found USING (server, apart)
                        GROUP BY server, apart, known, usual, by_count, drain, enough)
                ) AS runs,
                concat(if(server = '', 'an unnamed server', server), if(apart = '', '', concat(' for tenant ', apart))) AS subject,
                length(tenants.1) AS tenants_hit,
                tenants.1[indexOf(tenants.2, arrayMax(tenants.2))] AS worst_tenant,
                arrayMax(tenants.2) >= 0.9 * arraySum(tenants.2) AS one_stands_out,
                multiIf(
                    one_stands_out AND worst_tenant != '', 'one',
                    by_count, 'some',
                    if(one_stands_out, share >= 0.8, tenants_refused >= 0.8 * tenants_calling), 'all',
                    'some') AS reach
                SELECT toString(server) AS server, apart AS tenant,
                    multiIf(
                        reach = 'one', concat('Tenant ', worst_tenant, ' is out of credit on ', if(server = '', 'an unnamed server', server)),
                        reach = 'all', concat('The whole account is out of credit on ', subject),
                        one_stands_out, concat('Some callers are out of credit on ', subject),
                        concat(toString(tenants_hit), ' tenants are out of credit on ', subject))
                    AS summary,
                    trimRight(concat(
                        toString(toUInt64(round(refusals))), ' calls refused since ', if(began <= intDiv(toUInt32($__toTime) - 1800, 3600) * 3600 + 60, 'about ', ''), formatDateTime(toDateTime(began, 'UTC'), '%F %R UTC'),
                        if(by_count, ', from a source that reports only failures',
                            concat(': lately ', concat(toString(round(100 * share, 1)), '%'), ' of calls, ', if(known, concat('against a usual ', concat(toString(round(100 * usual, 1)), '%')), 'with no baseline yet'))),
                        '. In the last ten minutes, tenants: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tenants.1, tenants.2)), 1, 3)), ', ')
                        || if(length(tenants.1) > 3, concat(' and ', toString(length(tenants.1) - 3), ' more'), ''),
                        '; tools: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tools.1, tools.2)), 1, 3)), ', ')
                        || if(length(tools.1) > 3, concat(' and ', toString(length(tools.1) - 3), ' more'), ''), '. ',
                        if(waits > 0, concat('Stated wait: typically ', formatReadableTimeDelta(ceil(usual_wait)), ', at most ', formatReadableTimeDelta(ceil(longest_wait)), '. '), 'No wait was stated. '),
                        multiIf(
                            reach = 'one' AND others_served, 'Other tenants are being served, so this tenant has to add credit. ',
                            reach = 'one', 'No other tenant has been served since, so check both its credit and the shared account. ',
                            reach = 'all', 'Add credit to the account that all callers share. ',
                            'Have these callers add credit. '),
                        advice)) AS description,
                    toFloat64(greatest(refusals, 1)) AS value
                FROM (
                    SELECT server, apart, began, refusals, known, usual, by_count,
                        sumMapIf([toString(tenant)], [calls], hit) AS tenants, sumMapIf([toString(tool)], [calls], hit) AS tools,
                        sumIf(rated, hit) / greatest(sumIf(rated, disposition != 'benign'), 1) AS share,
                        sumIf(calls, category = 'quota_exhausted') / greatest(sumIf(calls, hit), 1) AS quota,
                        uniqExactIf(tenant, hit) AS tenants_refused, uniqExactIf(tenant, hit OR category = 'ok' AND time > began) AS tenants_calling,
                        tenants_calling > tenants_refused OR uniqExactIf(tenant, category = 'ok' AND time > began) > 1 AS others_served
                    FROM (
                        SELECT server, if(false, toString(tenant), '') AS apart, time, tenant, tool, category, disposition, calls, rated, category = 'payment_required' AS hit
                        FROM calls(since = toUInt32($__toTime) - 600, until = toUInt32($__toTime), step = 5)
                        WHERE notEmpty(runs) AND has(runs.1, server) AND in_scope AND true) AS recent
                    JOIN (SELECT (arrayJoin(runs) AS r).1 AS server, r.2 AS apart, toUInt32(r.3) AS began, r.4 AS refusals, r.5 AS known, r.6 AS usual, r.7 AS by_count) AS found USING (server, apart)
                    WHERE time >= began
                    GROUP BY server, apart, began, refusals, known, usual, by_count) AS incidents
                LEFT JOIN (
                    SELECT server, if(false, toString(tenant), '') AS apart, count(retry_after_seconds) AS waits,
                        if(uniqExact(hint) = 1, any(toString(hint)), '') AS advice,
                        ifNull(quantile(0.5)(retry_after_seconds), 0) AS usual_wait, ifNull(max(retry_after_seconds), 0) AS longest_wait
                    FROM failures(since = toUInt32($__toTime) - 300, until = toUInt32($__toTime))
                    WHERE notEmpty(runs) AND has(runs.1, server) AND in_scope AND category = 'payment_required' AND true
                    GROUP BY server, apart) AS verdicts USING (server, apart)
              refId: Text
            refId: Text
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              conditions:
                - evaluator:
                    params:
                      - 0
                    type: gt
              datasource:
                type: __expr__
                uid: __expr__
              expression: Alerts
              refId: Firing
              type: threshold
            refId: Firing
        execErrState: Error
        for: 0s
        isPaused: false
        labels:
          severity: critical
        noDataState: OK
        title: PaymentRequiredSpike
        uid: faultline-paymentrequiredspike
      - annotations:
          dashboard_url: '{{ reReplaceAll "/+$" "" (print externalURL) }}/d/faultline-limits?from=now-1h&to=now&var-server={{ printf "%X" (or $labels.server "\t") }}{{ with $labels.tenant }}&var-tenant={{ printf "%X" . }}{{ end }}'
          description: '{{ or $values.Text.Labels.description "See the dashboard." }}'
          runbook_url: http://127.0.0.1:4380/runbooks/RateLimitSpike
          summary: '{{ or $values.Text.Labels.summary (print "RateLimitSpike: " $labels.server) }}'
        condition: Firing
        data:
          - datasourceUid: faultline-clickhouse
            model:
              datasource:
                type: grafana-clickhouse-datasource
                uid: faultline-clickhouse
              editorType: sql
              format: 1
              pluginVersion: 4.20.0
              queryType: table
              rawSql: |-
                SELECT server, tenant, value FROM (
                WITH
                (SELECT groupArray((server, apart)) FROM (
                    SELECT DISTINCT server, apart
                    FROM (SELECT *, 0.05 AS too_high, false AS known FROM (
                    SELECT server, apart, seconds, sums[1] AS refused, sums[3] AS refused_seen, sums[4] AS unrated_seen,
                        greatest(sums[2], all_sums[3][2] * seconds / 300) AS total
                    FROM (
                        SELECT server, apart, time, counts, [
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 25 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 55 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 295 PRECEDING)] AS all_sums
                        FROM (
                            SELECT server, if(false, toString(tenant), '') AS apart, time, [
                                sumIf(rated, category IN ('rate_limited', 'quota_exhausted')), sumIf(rated, disposition != 'benign'),
                                toFloat64(sumIf(seen, category IN ('rate_limited', 'quota_exhausted') AND rated > 0)), toFloat64(sumIf(seen, category IN ('rate_limited', 'quota_exhausted') AND rated = 0))] AS counts
                            FROM calls(since = toUInt32($__toTime) - 540, until = toUInt32($__toTime), step = 5)
                            WHERE in_scope AND true
                            GROUP BY server, apart, time))
                    ARRAY JOIN all_sums AS sums, [30, 60, 300] AS seconds
                    WHERE time >= toUInt32($__toTime) - 240 AND counts[3] + counts[4] > 0
                ))
                    WHERE (refused_seen >= 10 AND refused >= too_high * total
                        AND refused_seen * (log(refused / total / (too_high / (3 * (1 - too_high) + too_high)) AS times) - 1 + 1 / times) >= if(known, 16, 10)) OR unrated_seen >= 10
                )) AS suspects,
                (
                    SELECT groupArray((server, apart, too_high, too_many, known, usual, by_count))
                    FROM (
                        SELECT server, apart, too_high, too_many, known, usual, NOT max((refused_seen >= 10 AND refused >= too_high * total
                        AND refused_seen * (log(refused / total / (too_high / (3 * (1 - too_high) + too_high)) AS times) - 1 + 1 / times) >= if(known, 16, 10)) AS by_share) AS by_count
                        FROM (
                            SELECT *, rated_hours >= 6 AS known, 0.05 AS least_share,
                                if(known, greatest(least_share, least(0.95, 3 * usual / (1 + (3 - 1) * usual))),
                                    least(3 * least_share, least_share + 0.05, (1 + least_share) / 2)) AS too_high,
                                if(hours >= 6, 2 * 3 * usual_count / 3600, 0) AS too_many
                            FROM (
                    SELECT server, apart, seconds, sums[1] AS refused, sums[3] AS refused_seen, sums[4] AS unrated_seen,
                        greatest(sums[2], all_sums[3][2] * seconds / 300) AS total
                    FROM (
                        SELECT server, apart, time, counts, [
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 25 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 55 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 295 PRECEDING)] AS all_sums
                        FROM (
                            SELECT server, if(false, toString(tenant), '') AS apart, time, [
                                sumIf(rated, category IN ('rate_limited', 'quota_exhausted')), sumIf(rated, disposition != 'benign'),
                                toFloat64(sumIf(seen, category IN ('rate_limited', 'quota_exhausted') AND rated > 0)), toFloat64(sumIf(seen, category IN ('rate_limited', 'quota_exhausted') AND rated = 0))] AS counts
                            FROM calls(since = toUInt32($__toTime) - 540, until = toUInt32($__toTime), step = 5)
                            WHERE in_scope AND true
                            GROUP BY server, apart, time))
                    ARRAY JOIN all_sums AS sums, [30, 60, 300] AS seconds
                    WHERE time >= toUInt32($__toTime) - 240 AND counts[3] + counts[4] > 0
                 AND notEmpty(suspects)) AS windows
                            LEFT JOIN (
                                SELECT server, apart, count() AS hours, countIf(total > 0) AS rated_hours,
                                    quantileExactLowIf(0.5)(refused / total, total > 0) AS usual, quantileExact(0.75)(unrated_seen) AS usual_count
                                FROM (
                                    SELECT server, if(false, toString(tenant), '') AS apart, sumIf(rated, category IN ('rate_limited', 'quota_exhausted')) AS refused, sumIf(rated, disposition != 'benign') AS total,
                                        sumIf(seen, category IN ('rate_limited', 'quota_exhausted') AND rated = 0) AS unrated_seen
                                    FROM calls(since = intDiv(toUInt32($__toTime) - 626400, 3600) * 3600, until = intDiv(toUInt32($__toTime) - 21600, 3600) * 3600, step = 3600)
                                    WHERE notEmpty(suspects) AND has(suspects.1, server) AND in_scope AND true
                                    GROUP BY server, apart, toStartOfHour(time))
                                GROUP BY server, apart) AS baselines USING (server, apart))
                        WHERE by_share OR unrated_seen >= greatest(10, too_many * seconds + 3 * sqrt(too_many * seconds))
                        GROUP BY server, apart, too_high, too_many, known, usual
                        ORDER BY known DESC, floor(log10(max(refused + unrated_seen))) DESC, server, apart
                        LIMIT 50)
                ) AS spikes
                ,
                (
                    SELECT groupArray((server, apart, if(run.6 > 0, run.5, run.3), if(run.6 > 0, run.6, run.4), known, usual, by_count))
                    FROM (
                        SELECT server, apart, known, usual, by_count, arrayFold(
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
                            SELECT server, if(false, toString(tenant), '') AS apart, toFloat64(time) AS start, if(start < intDiv(toUInt32($__toTime) - 1800, 3600) * 3600, 3600., 5.) AS seconds,
                                sumIf(calls, category IN ('rate_limited', 'quota_exhausted')) AS refusals, sumIf(rated, category IN ('rate_limited', 'quota_exhausted')) AS refused, sumIf(rated, disposition != 'benign') AS total,
                                toFloat64(sumIf(seen, category IN ('rate_limited', 'quota_exhausted') AND rated = 0)) AS unrated_seen
                            FROM (
                                SELECT * REPLACE (toStartOfHour(time) AS time) FROM calls(since = intDiv(toUInt32($__toTime) - 172800, 3600) * 3600, until = intDiv(toUInt32($__toTime) - 1800, 3600) * 3600, step = 3600)
                                UNION ALL
                                SELECT * FROM calls(since = intDiv(toUInt32($__toTime) - 1800, 3600) * 3600, until = toUInt32($__toTime), step = 5))
                            WHERE notEmpty(spikes) AND has(spikes.1, server) AND in_scope AND true
                            GROUP BY server, apart, start) AS periods
                        JOIN (
                            SELECT (arrayJoin(spikes) AS s).1 AS server, s.2 AS apart, s.3 AS too_high, s.5 AS known, s.6 AS usual, s.7 AS by_count,
                                if(by_count, greatest(s.4, 10 / 600), 0) AS drain, 10 AS enough) AS found USING (server, apart)
                        GROUP BY server, apart, known, usual, by_count, drain, enough)
                ) AS runs,
                concat(if(server = '', 'an unnamed server', server), if(apart = '', '', concat(' for tenant ', apart))) AS subject,
                length(tenants.1) AS tenants_hit,
                tenants.1[indexOf(tenants.2, arrayMax(tenants.2))] AS worst_tenant,
                arrayMax(tenants.2) >= 0.9 * arraySum(tenants.2) AS one_stands_out,
                multiIf(
                    one_stands_out AND worst_tenant != '', 'one',
                    by_count, 'some',
                    if(one_stands_out, share >= 0.8, tenants_refused >= 0.8 * tenants_calling), 'all',
                    'some') AS reach
                SELECT toString(server) AS server, apart AS tenant,
                    concat(if(quota > 0.5, 'A quota is used up on ', 'Calls are being rate limited on '), subject,
                        multiIf(apart != '', '', reach = 'one', concat(' for tenant ', worst_tenant), reach = 'all', ' for all callers', ''))
                    AS summary,
                    trimRight(concat(
                        toString(toUInt64(round(refusals))), ' calls refused since ', if(began <= intDiv(toUInt32($__toTime) - 1800, 3600) * 3600 + 60, 'about ', ''), formatDateTime(toDateTime(began, 'UTC'), '%F %R UTC'),
                        if(by_count, ', from a source that reports only failures',
                            concat(': lately ', concat(toString(round(100 * share, 1)), '%'), ' of calls, ', if(known, concat('against a usual ', concat(toString(round(100 * usual, 1)), '%')), 'with no baseline yet'))),
                        '. In the last ten minutes, tenants: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tenants.1, tenants.2)), 1, 3)), ', ')
                        || if(length(tenants.1) > 3, concat(' and ', toString(length(tenants.1) - 3), ' more'), ''),
                        '; tools: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tools.1, tools.2)), 1, 3)), ', ')
                        || if(length(tools.1) > 3, concat(' and ', toString(length(tools.1) - 3), ' more'), ''), '. ',
                        if(waits > 0, concat('Stated wait: typically ', formatReadableTimeDelta(ceil(usual_wait)), ', at most ', formatReadableTimeDelta(ceil(longest_wait)), '. '), 'No wait was stated. '),
                        if(reach = 'one', 'Slow this tenant down, or raise its limit. ', 'Slow the busiest callers down, or raise the limit. '),
                        advice)) AS description,
                    toFloat64(greatest(refusals, 1)) AS value
                FROM (
                    SELECT server, apart, began, refusals, known, usual, by_count,
                        sumMapIf([toString(tenant)], [calls], hit) AS tenants, sumMapIf([toString(tool)], [calls], hit) AS tools,
                        sumIf(rated, hit) / greatest(sumIf(rated, disposition != 'benign'), 1) AS share,
                        sumIf(calls, category = 'quota_exhausted') / greatest(sumIf(calls, hit), 1) AS quota,
                        uniqExactIf(tenant, hit) AS tenants_refused, uniqExactIf(tenant, hit OR category = 'ok' AND time > began) AS tenants_calling,
                        tenants_calling > tenants_refused OR uniqExactIf(tenant, category = 'ok' AND time > began) > 1 AS others_served
                    FROM (
                        SELECT server, if(false, toString(tenant), '') AS apart, time, tenant, tool, category, disposition, calls, rated, category IN ('rate_limited', 'quota_exhausted') AS hit
                        FROM calls(since = toUInt32($__toTime) - 600, until = toUInt32($__toTime), step = 5)
                        WHERE notEmpty(runs) AND has(runs.1, server) AND in_scope AND true) AS recent
                    JOIN (SELECT (arrayJoin(runs) AS r).1 AS server, r.2 AS apart, toUInt32(r.3) AS began, r.4 AS refusals, r.5 AS known, r.6 AS usual, r.7 AS by_count) AS found USING (server, apart)
                    WHERE time >= began
                    GROUP BY server, apart, began, refusals, known, usual, by_count) AS incidents
                LEFT JOIN (
                    SELECT server, if(false, toString(tenant), '') AS apart, count(retry_after_seconds) AS waits,
                        if(uniqExact(hint) = 1, any(toString(hint)), '') AS advice,
                        ifNull(quantile(0.5)(retry_after_seconds), 0) AS usual_wait, ifNull(max(retry_after_seconds), 0) AS longest_wait
                    FROM failures(since = toUInt32($__toTime) - 300, until = toUInt32($__toTime))
                    WHERE notEmpty(runs) AND has(runs.1, server) AND in_scope AND category IN ('rate_limited', 'quota_exhausted') AND true
                    GROUP BY server, apart) AS verdicts USING (server, apart)
                )
              refId: Alerts
            refId: Alerts
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: faultline-clickhouse
            model:
              datasource:
                type: grafana-clickhouse-datasource
                uid: faultline-clickhouse
              editorType: sql
              format: 1
              pluginVersion: 4.20.0
              queryType: table
              rawSql: |-
                WITH
                (SELECT groupArray((server, apart)) FROM (
                    SELECT DISTINCT server, apart
                    FROM (SELECT *, 0.05 AS too_high, false AS known FROM (
                    SELECT server, apart, seconds, sums[1] AS refused, sums[3] AS refused_seen, sums[4] AS unrated_seen,
                        greatest(sums[2], all_sums[3][2] * seconds / 300) AS total
                    FROM (
                        SELECT server, apart, time, counts, [
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 25 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 55 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 295 PRECEDING)] AS all_sums
                        FROM (
                            SELECT server, if(false, toString(tenant), '') AS apart, time, [
                                sumIf(rated, category IN ('rate_limited', 'quota_exhausted')), sumIf(rated, disposition != 'benign'),
                                toFloat64(sumIf(seen, category IN ('rate_limited', 'quota_exhausted') AND rated > 0)), toFloat64(sumIf(seen, category IN ('rate_limited', 'quota_exhausted') AND rated = 0))] AS counts
                            FROM calls(since = toUInt32($__toTime) - 540, until = toUInt32($__toTime), step = 5)
                            WHERE in_scope AND true
                            GROUP BY server, apart, time))
                    ARRAY JOIN all_sums AS sums, [30, 60, 300] AS seconds
                    WHERE time >= toUInt32($__toTime) - 240 AND counts[3] + counts[4] > 0
                ))
                    WHERE (refused_seen >= 10 AND refused >= too_high * total
                        AND refused_seen * (log(refused / total / (too_high / (3 * (1 - too_high) + too_high)) AS times) - 1 + 1 / times) >= if(known, 16, 10)) OR unrated_seen >= 10
                )) AS suspects,
                (
                    SELECT groupArray((server, apart, too_high, too_many, known, usual, by_count))
                    FROM (
                        SELECT server, apart, too_high, too_many, known, usual, NOT max((refused_seen >= 10 AND refused >= too_high * total
                        AND refused_seen * (log(refused / total / (too_high / (3 * (1 - too_high) + too_high)) AS times) - 1 + 1 / times) >= if(known, 16, 10)) AS by_share) AS by_count
                        FROM (
                            SELECT *, rated_hours >= 6 AS known, 0.05 AS least_share,
                                if(known, greatest(least_share, least(0.95, 3 * usual / (1 + (3 - 1) * usual))),
                                    least(3 * least_share, least_share + 0.05, (1 + least_share) / 2)) AS too_high,
                                if(hours >= 6, 2 * 3 * usual_count / 3600, 0) AS too_many
                            FROM (
                    SELECT server, apart, seconds, sums[1] AS refused, sums[3] AS refused_seen, sums[4] AS unrated_seen,
                        greatest(sums[2], all_sums[3][2] * seconds / 300) AS total
                    FROM (
                        SELECT server, apart, time, counts, [
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 25 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 55 PRECEDING),
                            sumForEach(counts) OVER (PARTITION BY server, apart ORDER BY time RANGE 295 PRECEDING)] AS all_sums
                        FROM (
                            SELECT server, if(false, toString(tenant), '') AS apart, time, [
                                sumIf(rated, category IN ('rate_limited', 'quota_exhausted')), sumIf(rated, disposition != 'benign'),
                                toFloat64(sumIf(seen, category IN ('rate_limited', 'quota_exhausted') AND rated > 0)), toFloat64(sumIf(seen, category IN ('rate_limited', 'quota_exhausted') AND rated = 0))] AS counts
                            FROM calls(since = toUInt32($__toTime) - 540, until = toUInt32($__toTime), step = 5)
                            WHERE in_scope AND true
                            GROUP BY server, apart, time))
                    ARRAY JOIN all_sums AS sums, [30, 60, 300] AS seconds
                    WHERE time >= toUInt32($__toTime) - 240 AND counts[3] + counts[4] > 0
                 AND notEmpty(suspects)) AS windows
                            LEFT JOIN (
                                SELECT server, apart, count() AS hours, countIf(total > 0) AS rated_hours,
                                    quantileExactLowIf(0.5)(refused / total, total > 0) AS usual, quantileExact(0.75)(unrated_seen) AS usual_count
                                FROM (
                                    SELECT server, if(false, toString(tenant), '') AS apart, sumIf(rated, category IN ('rate_limited', 'quota_exhausted')) AS refused, sumIf(rated, disposition != 'benign') AS total,
                                        sumIf(seen, category IN ('rate_limited', 'quota_exhausted') AND rated = 0) AS unrated_seen
                                    FROM calls(since = intDiv(toUInt32($__toTime) - 626400, 3600) * 3600, until = intDiv(toUInt32($__toTime) - 21600, 3600) * 3600, step = 3600)
                                    WHERE notEmpty(suspects) AND has(suspects.1, server) AND in_scope AND true
                                    GROUP BY server, apart, toStartOfHour(time))
                                GROUP BY server, apart) AS baselines USING (server, apart))
                        WHERE by_share OR unrated_seen >= greatest(10, too_many * seconds + 3 * sqrt(too_many * seconds))
                        GROUP BY server, apart, too_high, too_many, known, usual
                        ORDER BY known DESC, floor(log10(max(refused + unrated_seen))) DESC, server, apart
                        LIMIT 50)
                ) AS spikes
                ,
                (
                    SELECT groupArray((server, apart, if(run.6 > 0, run.5, run.3), if(run.6 > 0, run.6, run.4), known, usual, by_count))
                    FROM (
                        SELECT server, apart, known, usual, by_count, arrayFold(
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
                            SELECT server, if(false, toString(tenant), '') AS apart, toFloat64(time) AS start, if(start < intDiv(toUInt32($__toTime) - 1800, 3600) * 3600, 3600., 5.) AS seconds,
                                sumIf(calls, category IN ('rate_limited', 'quota_exhausted')) AS refusals, sumIf(rated, category IN ('rate_limited', 'quota_exhausted')) AS refused, sumIf(rated, disposition != 'benign') AS total,
                                toFloat64(sumIf(seen, category IN ('rate_limited', 'quota_exhausted') AND rated = 0)) AS unrated_seen
                            FROM (
                                SELECT * REPLACE (toStartOfHour(time) AS time) FROM calls(since = intDiv(toUInt32($__toTime) - 172800, 3600) * 3600, until = intDiv(toUInt32($__toTime) - 1800, 3600) * 3600, step = 3600)
                                UNION ALL
                                SELECT * FROM calls(since = intDiv(toUInt32($__toTime) - 1800, 3600) * 3600, until = toUInt32($__toTime), step = 5))
                            WHERE notEmpty(spikes) AND has(spikes.1, server) AND in_scope AND true
                            GROUP BY server, apart, start) AS periods
                        JOIN (
                            SELECT (arrayJoin(spikes) AS s).1 AS server, s.2 AS apart, s.3 AS too_high, s.5 AS known, s.6 AS usual, s.7 AS by_count,
                                if(by_count, greatest(s.4, 10 / 600), 0) AS drain, 10 AS enough) AS found USING (server, apart)
                        GROUP BY server, apart, known, usual, by_count, drain, enough)
                ) AS runs,
                concat(if(server = '', 'an unnamed server', server), if(apart = '', '', concat(' for tenant ', apart))) AS subject,
                length(tenants.1) AS tenants_hit,
                tenants.1[indexOf(tenants.2, arrayMax(tenants.2))] AS worst_tenant,
                arrayMax(tenants.2) >= 0.9 * arraySum(tenants.2) AS one_stands_out,
                multiIf(
                    one_stands_out AND worst_tenant != '', 'one',
                    by_count, 'some',
                    if(one_stands_out, share >= 0.8, tenants_refused >= 0.8 * tenants_calling), 'all',
                    'some') AS reach
                SELECT toString(server) AS server, apart AS tenant,
                    concat(if(quota > 0.5, 'A quota is used up on ', 'Calls are being rate limited on '), subject,
                        multiIf(apart != '', '', reach = 'one', concat(' for tenant ', worst_tenant), reach = 'all', ' for all callers', ''))
                    AS summary,
                    trimRight(concat(
                        toString(toUInt64(round(refusals))), ' calls refused since ', if(began <= intDiv(toUInt32($__toTime) - 1800, 3600) * 3600 + 60, 'about ', ''), formatDateTime(toDateTime(began, 'UTC'), '%F %R UTC'),
                        if(by_count, ', from a source that reports only failures',
                            concat(': lately ', concat(toString(round(100 * share, 1)), '%'), ' of calls, ', if(known, concat('against a usual ', concat(toString(round(100 * usual, 1)), '%')), 'with no baseline yet'))),
                        '. In the last ten minutes, tenants: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tenants.1, tenants.2)), 1, 3)), ', ')
                        || if(length(tenants.1) > 3, concat(' and ', toString(length(tenants.1) - 3), ' more'), ''),
                        '; tools: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tools.1, tools.2)), 1, 3)), ', ')
                        || if(length(tools.1) > 3, concat(' and ', toString(length(tools.1) - 3), ' more'), ''), '. ',
                        if(waits > 0, concat('Stated wait: typically ', formatReadableTimeDelta(ceil(usual_wait)), ', at most ', formatReadableTimeDelta(ceil(longest_wait)), '. '), 'No wait was stated. '),
                        if(reach = 'one', 'Slow this tenant down, or raise its limit. ', 'Slow the busiest callers down, or raise the limit. '),
                        advice)) AS description,
                    toFloat64(greatest(refusals, 1)) AS value
                FROM (
                    SELECT server, apart, began, refusals, known, usual, by_count,
                        sumMapIf([toString(tenant)], [calls], hit) AS tenants, sumMapIf([toString(tool)], [calls], hit) AS tools,
                        sumIf(rated, hit) / greatest(sumIf(rated, disposition != 'benign'), 1) AS share,
                        sumIf(calls, category = 'quota_exhausted') / greatest(sumIf(calls, hit), 1) AS quota,
                        uniqExactIf(tenant, hit) AS tenants_refused, uniqExactIf(tenant, hit OR category = 'ok' AND time > began) AS tenants_calling,
                        tenants_calling > tenants_refused OR uniqExactIf(tenant, category = 'ok' AND time > began) > 1 AS others_served
                    FROM (
                        SELECT server, if(false, toString(tenant), '') AS apart, time, tenant, tool, category, disposition, calls, rated, category IN ('rate_limited', 'quota_exhausted') AS hit
                        FROM calls(since = toUInt32($__toTime) - 600, until = toUInt32($__toTime), step = 5)
                        WHERE notEmpty(runs) AND has(runs.1, server) AND in_scope AND true) AS recent
                    JOIN (SELECT (arrayJoin(runs) AS r).1 AS server, r.2 AS apart, toUInt32(r.3) AS began, r.4 AS refusals, r.5 AS known, r.6 AS usual, r.7 AS by_count) AS found USING (server, apart)
                    WHERE time >= began
                    GROUP BY server, apart, began, refusals, known, usual, by_count) AS incidents
                LEFT JOIN (
                    SELECT server, if(false, toString(tenant), '') AS apart, count(retry_after_seconds) AS waits,
                        if(uniqExact(hint) = 1, any(toString(hint)), '') AS advice,
                        ifNull(quantile(0.5)(retry_after_seconds), 0) AS usual_wait, ifNull(max(retry_after_seconds), 0) AS longest_wait
                    FROM failures(since = toUInt32($__toTime) - 300, until = toUInt32($__toTime))
                    WHERE notEmpty(runs) AND has(runs.1, server) AND in_scope AND category IN ('rate_limited', 'quota_exhausted') AND true
                    GROUP BY server, apart) AS verdicts USING (server, apart)
              refId: Text
            refId: Text
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              conditions:
                - evaluator:
                    params:
                      - 0
                    type: gt
              datasource:
                type: __expr__
                uid: __expr__
              expression: Alerts
              refId: Firing
              type: threshold
            refId: Firing
        execErrState: Error
        for: 0s
        isPaused: false
        labels:
          severity: critical
        noDataState: OK
        title: RateLimitSpike
        uid: faultline-ratelimitspike
  - folder: Faultline
    interval: 60s
    name: faultline-60s
    orgId: 1
    rules:
      - annotations:
          dashboard_url: '{{ reReplaceAll "/+$" "" (print externalURL) }}/d/faultline-limits?from=now-7d&to=now&var-server={{ printf "%X" (or $labels.server "\t") }}{{ with $labels.tenant }}&var-tenant={{ printf "%X" . }}{{ end }}'
          description: '{{ or $values.Text.Labels.description "See the dashboard." }}'
          runbook_url: http://127.0.0.1:4380/runbooks/PaymentRequiredStreak
          summary: '{{ or $values.Text.Labels.summary (print "PaymentRequiredStreak: " $labels.server) }}'
        condition: Firing
        data:
          - datasourceUid: faultline-clickhouse
            model:
              datasource:
                type: grafana-clickhouse-datasource
                uid: faultline-clickhouse
              editorType: sql
              format: 1
              pluginVersion: 4.20.0
              queryType: table
              rawSql: "SELECT server, tenant, value FROM (\nWITH\n(SELECT groupArray((server, apart, hours)) FROM (\n    SELECT server, apart, arrayFilter(h -> h > 0, [call_worked, any_worked, maxIf(hour, call_failures + other_failures > 0)]) AS hours\n    FROM (\n        SELECT *, maxIf(hour, calls_worked) OVER by_server AS call_worked, maxIf(hour, some_worked) OVER by_server AS any_worked\n        FROM (\n            SELECT server, apart, toUInt32(toStartOfHour(time)) AS hour, max(worked AND is_call) AS calls_worked, max(worked) AS some_worked,\n                sumIf(seen, failed AND is_call) AS call_failures, sumIf(seen, failed AND NOT is_call) AS other_failures\n            FROM (\n                SELECT time, seen, \n        server, if(false, toString(tenant), '') AS apart, category = 'ok' AS worked, method = 'tools/call' AS is_call,\n        category = 'payment_required' AND (rated > 0 OR time >= toUInt32($__toTime) - 3600)\n        AS failed\n                FROM calls(since = intDiv(toUInt32($__toTime) - 604800, 3600) * 3600, until = toUInt32($__toTime), step = 0)\n                WHERE server != '(other)' AND true\n                    AND (server, apart) GLOBAL NOT IN (\n                        SELECT server, if(false, toString(tenant), '') FROM calls(since = toUInt32($__toTime) - 60, until = toUInt32($__toTime), step = 5)\n                        WHERE category = 'ok' AND method = 'tools/call' AND true))\n            GROUP BY server, apart, hour)\n        WINDOW by_server AS (PARTITION BY server, apart))\n    GROUP BY server, apart, call_worked, any_worked\n    HAVING sumIf(call_failures, hour >= call_worked) + sumIf(other_failures, hour >= any_worked) >= 3\n)) AS suspects,\narrayPushBack(arraySlice(arrayReverseSort(arrayDistinct(arrayFlatten(suspects.3))), 1, 48), 0) AS detailed,\n3 AS enough,\nconcat(if(server = '', 'an unnamed server', server), if(apart = '', '', concat(' for tenant ', apart))) AS subject\nSELECT toString(server) AS server, apart AS tenant,\n    concat(if(length(tenants.1) = 1 AND tenants.1[1] != '' AND apart = '', concat('Tenant ', tenants.1[1], ' is out of credit on '), 'Out of credit on '), subject) AS summary,\n    concat(\n        toString(toUInt64(round(failures))), ' calls were refused for payment ',\n        multiIf(NOT any_rated, 'in the last hour, by a source that reports only failures',\n            last_success > 0, concat('since the last success, at ', formatDateTime(toDateTime(last_success, 'UTC'), '%F %R UTC')), 'with no success on record'),\n        '; the latest at ', formatDateTime(toDateTime(latest, 'UTC'), '%F %R UTC'), '. ',\n        'Tenants: ', arrayStringConcat(arrayMap(\n        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),\n        arraySlice(arraySort(top -> -top.2, arrayZip(tenants.1, tenants.2)), 1, 3)), ', ')\n        || if(length(tenants.1) > 3, concat(' and ', toString(length(tenants.1) - 3), ' more'), ''), '. Tools: ', arrayStringConcat(arrayMap(\n        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),\n        arraySlice(arraySort(top -> -top.2, arrayZip(tools.1, tools.2)), 1, 3)), ', ')\n        || if(length(tools.1) > 3, concat(' and ', toString(length(tools.1) - 3), ' more'), ''), '. ',\n        'Add credit: waiting will not help. ', 'One successful call resolves this.') AS description,\n    failures AS value\nFROM (\n    SELECT server, apart, sum(calls) AS failures, sum(seen) AS failures_seen, min(t) AS earliest, max(t) AS latest,\n        any(call_worked) AS last_success, any(any_worked) > 0 AS proven, max(rated > 0) AS any_rated,\n        sumIf(seen, category = 'payment_required') AS unpaid,\n        sumIf(seen, owner NOT IN ('caller', 'client')) AS not_callers,\n        sumIf(seen, owner NOT IN ('caller', 'client') AND disposition = 'fatal') AS lasting,\n        sumMap([toString(category)], [calls]) AS causes, sumMap([toString(tenant)], [calls]) AS tenants, sumMap([toString(tool)], [calls]) AS tools\n    FROM (\n        SELECT *, maxIf(t, worked AND is_call) OVER by_server AS call_worked, maxIf(t, worked) OVER by_server AS any_worked,\n            uniqExactIf(intDiv(t, 3600), old_unrated) OVER by_server >= 6 AS routine\n        FROM (\n            SELECT toUInt32(time) AS t, tenant, tool, category, disposition, owner, calls, seen, rated,\n                category = 'payment_required' AND rated = 0 AND t < toUInt32($__toTime) - 21600 AS old_unrated, \n        server, if(false, toString(tenant), '') AS apart, category = 'ok' AS worked, method = 'tools/call' AS is_call,\n        category = 'payment_required' AND (rated > 0 OR time >= toUInt32($__toTime) - 3600)\n        AS failed\n            FROM (\n                SELECT * FROM calls(since = intDiv(toUInt32($__toTime) - 604800, 3600) * 3600, until = toUInt32($__toTime), step = 0) WHERE toUInt32(toStartOfHour(time)) NOT IN detailed\n                UNION ALL\n                SELECT * FROM calls(since = intDiv(toUInt32($__toTime) - 604800, 3600) * 3600, until = toUInt32($__toTime), step = 5) WHERE toUInt32(toStartOfHour(time)) IN detailed)\n            WHERE notEmpty(suspects) AND has(suspects.1, server) AND has(arrayZip(suspects.1, suspects.2), (server, apart)) AND (worked OR failed OR old_unrated) AND true)\n        WINDOW by_server AS (PARTITION BY server, apart))\n    WHERE failed AND t > if(is_call, call_worked, any_worked) AND (rated > 0 OR NOT routine)\n    GROUP BY server, apart)\nWHERE failures_seen >= enough AND earliest <= toUInt32($__toTime) - 120\nORDER BY proven DESC, floor(log10(failures)) DESC, server, apart\nLIMIT 50\n)"
              refId: Alerts
            refId: Alerts
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: faultline-clickhouse
            model:
              datasource:
                type: grafana-clickhouse-datasource
                uid: faultline-clickhouse
              editorType: sql
              format: 1
              pluginVersion: 4.20.0
              queryType: table
              rawSql: "WITH\n(SELECT groupArray((server, apart, hours)) FROM (\n    SELECT server, apart, arrayFilter(h -> h > 0, [call_worked, any_worked, maxIf(hour, call_failures + other_failures > 0)]) AS hours\n    FROM (\n        SELECT *, maxIf(hour, calls_worked) OVER by_server AS call_worked, maxIf(hour, some_worked) OVER by_server AS any_worked\n        FROM (\n            SELECT server, apart, toUInt32(toStartOfHour(time)) AS hour, max(worked AND is_call) AS calls_worked, max(worked) AS some_worked,\n                sumIf(seen, failed AND is_call) AS call_failures, sumIf(seen, failed AND NOT is_call) AS other_failures\n            FROM (\n                SELECT time, seen, \n        server, if(false, toString(tenant), '') AS apart, category = 'ok' AS worked, method = 'tools/call' AS is_call,\n        category = 'payment_required' AND (rated > 0 OR time >= toUInt32($__toTime) - 3600)\n        AS failed\n                FROM calls(since = intDiv(toUInt32($__toTime) - 604800, 3600) * 3600, until = toUInt32($__toTime), step = 0)\n                WHERE server != '(other)' AND true\n                    AND (server, apart) GLOBAL NOT IN (\n                        SELECT server, if(false, toString(tenant), '') FROM calls(since = toUInt32($__toTime) - 60, until = toUInt32($__toTime), step = 5)\n                        WHERE category = 'ok' AND method = 'tools/call' AND true))\n            GROUP BY server, apart, hour)\n        WINDOW by_server AS (PARTITION BY server, apart))\n    GROUP BY server, apart, call_worked, any_worked\n    HAVING sumIf(call_failures, hour >= call_worked) + sumIf(other_failures, hour >= any_worked) >= 3\n)) AS suspects,\narrayPushBack(arraySlice(arrayReverseSort(arrayDistinct(arrayFlatten(suspects.3))), 1, 48), 0) AS detailed,\n3 AS enough,\nconcat(if(server = '', 'an unnamed server', server), if(apart = '', '', concat(' for tenant ', apart))) AS subject\nSELECT toString(server) AS server, apart AS tenant,\n    concat(if(length(tenants.1) = 1 AND tenants.1[1] != '' AND apart = '', concat('Tenant ', tenants.1[1], ' is out of credit on '), 'Out of credit on '), subject) AS summary,\n    concat(\n        toString(toUInt64(round(failures))), ' calls were refused for payment ',\n        multiIf(NOT any_rated, 'in the last hour, by a source that reports only failures',\n            last_success > 0, concat('since the last success, at ', formatDateTime(toDateTime(last_success, 'UTC'), '%F %R UTC')), 'with no success on record'),\n        '; the latest at ', formatDateTime(toDateTime(latest, 'UTC'), '%F %R UTC'), '. ',\n        'Tenants: ', arrayStringConcat(arrayMap(\n        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),\n        arraySlice(arraySort(top -> -top.2, arrayZip(tenants.1, tenants.2)), 1, 3)), ', ')\n        || if(length(tenants.1) > 3, concat(' and ', toString(length(tenants.1) - 3), ' more'), ''), '. Tools: ', arrayStringConcat(arrayMap(\n        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),\n        arraySlice(arraySort(top -> -top.2, arrayZip(tools.1, tools.2)), 1, 3)), ', ')\n        || if(length(tools.1) > 3, concat(' and ', toString(length(tools.1) - 3), ' more'), ''), '. ',\n        'Add credit: waiting will not help. ', 'One successful call resolves this.') AS description,\n    failures AS value\nFROM (\n    SELECT server, apart, sum(calls) AS failures, sum(seen) AS failures_seen, min(t) AS earliest, max(t) AS latest,\n        any(call_worked) AS last_success, any(any_worked) > 0 AS proven, max(rated > 0) AS any_rated,\n        sumIf(seen, category = 'payment_required') AS unpaid,\n        sumIf(seen, owner NOT IN ('caller', 'client')) AS not_callers,\n        sumIf(seen, owner NOT IN ('caller', 'client') AND disposition = 'fatal') AS lasting,\n        sumMap([toString(category)], [calls]) AS causes, sumMap([toString(tenant)], [calls]) AS tenants, sumMap([toString(tool)], [calls]) AS tools\n    FROM (\n        SELECT *, maxIf(t, worked AND is_call) OVER by_server AS call_worked, maxIf(t, worked) OVER by_server AS any_worked,\n            uniqExactIf(intDiv(t, 3600), old_unrated) OVER by_server >= 6 AS routine\n        FROM (\n            SELECT toUInt32(time) AS t, tenant, tool, category, disposition, owner, calls, seen, rated,\n                category = 'payment_required' AND rated = 0 AND t < toUInt32($__toTime) - 21600 AS old_unrated, \n        server, if(false, toString(tenant), '') AS apart, category = 'ok' AS worked, method = 'tools/call' AS is_call,\n        category = 'payment_required' AND (rated > 0 OR time >= toUInt32($__toTime) - 3600)\n        AS failed\n            FROM (\n                SELECT * FROM calls(since = intDiv(toUInt32($__toTime) - 604800, 3600) * 3600, until = toUInt32($__toTime), step = 0) WHERE toUInt32(toStartOfHour(time)) NOT IN detailed\n                UNION ALL\n                SELECT * FROM calls(since = intDiv(toUInt32($__toTime) - 604800, 3600) * 3600, until = toUInt32($__toTime), step = 5) WHERE toUInt32(toStartOfHour(time)) IN detailed)\n            WHERE notEmpty(suspects) AND has(suspects.1, server) AND has(arrayZip(suspects.1, suspects.2), (server, apart)) AND (worked OR failed OR old_unrated) AND true)\n        WINDOW by_server AS (PARTITION BY server, apart))\n    WHERE failed AND t > if(is_call, call_worked, any_worked) AND (rated > 0 OR NOT routine)\n    GROUP BY server, apart)\nWHERE failures_seen >= enough AND earliest <= toUInt32($__toTime) - 120\nORDER BY proven DESC, floor(log10(failures)) DESC, server, apart\nLIMIT 50"
              refId: Text
            refId: Text
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              conditions:
                - evaluator:
                    params:
                      - 0
                    type: gt
              datasource:
                type: __expr__
                uid: __expr__
              expression: Alerts
              refId: Firing
              type: threshold
            refId: Firing
        execErrState: Error
        for: 0s
        isPaused: false
        labels:
          severity: critical
        noDataState: OK
        title: PaymentRequiredStreak
        uid: faultline-paymentrequiredstreak
      - annotations:
          dashboard_url: '{{ reReplaceAll "/+$" "" (print externalURL) }}/d/faultline-causes?from=now-7d&to=now&var-server={{ printf "%X" (or $labels.server "\t") }}{{ with $labels.tenant }}&var-tenant={{ printf "%X" . }}{{ end }}'
          description: '{{ or $values.Text.Labels.description "See the dashboard." }}'
          runbook_url: http://127.0.0.1:4380/runbooks/NoSuccessfulCalls
          summary: '{{ or $values.Text.Labels.summary (print "NoSuccessfulCalls: " $labels.server) }}'
        condition: Firing
        data:
          - datasourceUid: faultline-clickhouse
            model:
              datasource:
                type: grafana-clickhouse-datasource
                uid: faultline-clickhouse
              editorType: sql
              format: 1
              pluginVersion: 4.20.0
              queryType: table
              rawSql: "SELECT server, tenant, value FROM (\nWITH\n(SELECT groupArray((server, apart, hours)) FROM (\n    SELECT server, apart, arrayFilter(h -> h > 0, [call_worked, any_worked, maxIf(hour, call_failures + other_failures > 0)]) AS hours\n    FROM (\n        SELECT *, maxIf(hour, calls_worked) OVER by_server AS call_worked, maxIf(hour, some_worked) OVER by_server AS any_worked\n        FROM (\n            SELECT server, apart, toUInt32(toStartOfHour(time)) AS hour, max(worked AND is_call) AS calls_worked, max(worked) AS some_worked,\n                sumIf(seen, failed AND is_call) AS call_failures, sumIf(seen, failed AND NOT is_call) AS other_failures\n            FROM (\n                SELECT time, seen, \n        server, if(false, toString(tenant), '') AS apart, category = 'ok' AS worked, method = 'tools/call' AS is_call,\n        NOT worked AND rated > 0 AND category != 'cancelled' AND NOT (category = 'handshake' AND status = 405)\n            AND method IN ('tools/call', '', 'initialize', 'server/discover', 'tools/list')\n        AS failed\n                FROM calls(since = intDiv(toUInt32($__toTime) - 604800, 3600) * 3600, until = toUInt32($__toTime), step = 0)\n                WHERE server != '(other)' AND true\n                    AND (server, apart) GLOBAL NOT IN (\n                        SELECT server, if(false, toString(tenant), '') FROM calls(since = toUInt32($__toTime) - 60, until = toUInt32($__toTime), step = 5)\n                        WHERE category = 'ok' AND method = 'tools/call' AND true))\n            GROUP BY server, apart, hour)\n        WINDOW by_server AS (PARTITION BY server, apart))\n    GROUP BY server, apart, call_worked, any_worked\n    HAVING sumIf(call_failures, hour >= call_worked) + sumIf(other_failures, hour >= any_worked) >= 5\n        AND (server != '' OR any_worked > 0)\n)) AS suspects,\narrayPushBack(arraySlice(arrayReverseSort(arrayDistinct(arrayFlatten(suspects.3))), 1, 48), 0) AS detailed,\n5 AS enough,\nconcat(if(server = '', 'an unnamed server', server), if(apart = '', '', concat(' for tenant ', apart))) AS subject\nSELECT toString(server) AS server, apart AS tenant,\n    concat('No call to ', subject, ' succeeds') AS summary,\n    concat(\n        toString(toUInt64(round(failures))), ' requests failed ',\n        multiIf(NOT any_rated, 'in the last hour, by a source that reports only failures',\n            last_success > 0, concat('since the last success, at ', formatDateTime(toDateTime(last_success, 'UTC'), '%F %R UTC')), 'with no success on record'),\n        '; the latest at ', formatDateTime(toDateTime(latest, 'UTC'), '%F %R UTC'), '. ',\n        'Causes: ', arrayStringConcat(arrayMap(\n        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),\n        arraySlice(arraySort(top -> -top.2, arrayZip(causes.1, causes.2)), 1, 3)), ', ')\n        || if(length(causes.1) > 3, concat(' and ', toString(length(causes.1) - 3), ' more'), ''), '. ',\n        'Tenants: ', arrayStringConcat(arrayMap(\n        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),\n        arraySlice(arraySort(top -> -top.2, arrayZip(tenants.1, tenants.2)), 1, 3)), ', ')\n        || if(length(tenants.1) > 3, concat(' and ', toString(length(tenants.1) - 3), ' more'), ''), '. Tools: ', arrayStringConcat(arrayMap(\n        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),\n        arraySlice(arraySort(top -> -top.2, arrayZip(tools.1, tools.2)), 1, 3)), ', ')\n        || if(length(tools.1) > 3, concat(' and ', toString(length(tools.1) - 3), ' more'), ''), '. ',\n        'Fix the leading cause. ', 'One successful call resolves this.') AS description,\n    failures AS value\nFROM (\n    SELECT server, apart, sum(calls) AS failures, sum(seen) AS failures_seen, min(t) AS earliest, max(t) AS latest,\n        any(call_worked) AS last_success, any(any_worked) > 0 AS proven, max(rated > 0) AS any_rated,\n        sumIf(seen, category = 'payment_required') AS unpaid,\n        sumIf(seen, owner NOT IN ('caller', 'client')) AS not_callers,\n        sumIf(seen, owner NOT IN ('caller', 'client') AND disposition = 'fatal') AS lasting,\n        sumMap([toString(category)], [calls]) AS causes, sumMap([toString(tenant)], [calls]) AS tenants, sumMap([toString(tool)], [calls]) AS tools\n    FROM (\n        SELECT *, maxIf(t, worked AND is_call) OVER by_server AS call_worked, maxIf(t, worked) OVER by_server AS any_worked,\n            uniqExactIf(intDiv(t, 3600), old_unrated) OVER by_server >= 6 AS routine\n        FROM (\n            SELECT toUInt32(time) AS t, tenant, tool, category, disposition, owner, calls, seen, rated,\n                category = 'payment_required' AND rated = 0 AND t < toUInt32($__toTime) - 21600 AS old_unrated, \n        server, if(false, toString(tenant), '') AS apart, category = 'ok' AS worked, method = 'tools/call' AS is_call,\n        NOT worked AND rated > 0 AND category != 'cancelled' AND NOT (category = 'handshake' AND status = 405)\n            AND method IN ('tools/call', '', 'initialize', 'server/discover', 'tools/list')\n        AS failed\n            FROM (\n                SELECT * FROM calls(since = intDiv(toUInt32($__toTime) - 604800, 3600) * 3600, until = toUInt32($__toTime), step = 0) WHERE toUInt32(toStartOfHour(time)) NOT IN detailed\n                UNION ALL\n                SELECT * FROM calls(since = intDiv(toUInt32($__toTime) - 604800, 3600) * 3600, until = toUInt32($__toTime), step = 5) WHERE toUInt32(toStartOfHour(time)) IN detailed)\n            WHERE notEmpty(suspects) AND has(suspects.1, server) AND has(arrayZip(suspects.1, suspects.2), (server, apart)) AND (worked OR failed OR old_unrated) AND true)\n        WINDOW by_server AS (PARTITION BY server, apart))\n    WHERE failed AND t > if(is_call, call_worked, any_worked) AND (rated > 0 OR NOT routine)\n    GROUP BY server, apart)\nWHERE failures_seen >= enough AND earliest <= toUInt32($__toTime) - 120\n    AND (lasting >= enough OR latest - earliest >= 300 AND (not_callers >= enough OR failures_seen >= 2 * enough))\n    AND NOT (unpaid >= 3 AND 2 * unpaid > failures_seen)\nORDER BY proven DESC, floor(log10(failures)) DESC, server, apart\nLIMIT 50\n)"
              refId: Alerts
            refId: Alerts
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: faultline-clickhouse
            model:
              datasource:
                type: grafana-clickhouse-datasource
                uid: faultline-clickhouse
              editorType: sql
              format: 1
              pluginVersion: 4.20.0
              queryType: table
              rawSql: "WITH\n(SELECT groupArray((server, apart, hours)) FROM (\n    SELECT server, apart, arrayFilter(h -> h > 0, [call_worked, any_worked, maxIf(hour, call_failures + other_failures > 0)]) AS hours\n    FROM (\n        SELECT *, maxIf(hour, calls_worked) OVER by_server AS call_worked, maxIf(hour, some_worked) OVER by_server AS any_worked\n        FROM (\n            SELECT server, apart, toUInt32(toStartOfHour(time)) AS hour, max(worked AND is_call) AS calls_worked, max(worked) AS some_worked,\n                sumIf(seen, failed AND is_call) AS call_failures, sumIf(seen, failed AND NOT is_call) AS other_failures\n            FROM (\n                SELECT time, seen, \n        server, if(false, toString(tenant), '') AS apart, category = 'ok' AS worked, method = 'tools/call' AS is_call,\n        NOT worked AND rated > 0 AND category != 'cancelled' AND NOT (category = 'handshake' AND status = 405)\n            AND method IN ('tools/call', '', 'initialize', 'server/discover', 'tools/list')\n        AS failed\n                FROM calls(since = intDiv(toUInt32($__toTime) - 604800, 3600) * 3600, until = toUInt32($__toTime), step = 0)\n                WHERE server != '(other)' AND true\n                    AND (server, apart) GLOBAL NOT IN (\n                        SELECT server, if(false, toString(tenant), '') FROM calls(since = toUInt32($__toTime) - 60, until = toUInt32($__toTime), step = 5)\n                        WHERE category = 'ok' AND method = 'tools/call' AND true))\n            GROUP BY server, apart, hour)\n        WINDOW by_server AS (PARTITION BY server, apart))\n    GROUP BY server, apart, call_worked, any_worked\n    HAVING sumIf(call_failures, hour >= call_worked) + sumIf(other_failures, hour >= any_worked) >= 5\n        AND (server != '' OR any_worked > 0)\n)) AS suspects,\narrayPushBack(arraySlice(arrayReverseSort(arrayDistinct(arrayFlatten(suspects.3))), 1, 48), 0) AS detailed,\n5 AS enough,\nconcat(if(server = '', 'an unnamed server', server), if(apart = '', '', concat(' for tenant ', apart))) AS subject\nSELECT toString(server) AS server, apart AS tenant,\n    concat('No call to ', subject, ' succeeds') AS summary,\n    concat(\n        toString(toUInt64(round(failures))), ' requests failed ',\n        multiIf(NOT any_rated, 'in the last hour, by a source that reports only failures',\n            last_success > 0, concat('since the last success, at ', formatDateTime(toDateTime(last_success, 'UTC'), '%F %R UTC')), 'with no success on record'),\n        '; the latest at ', formatDateTime(toDateTime(latest, 'UTC'), '%F %R UTC'), '. ',\n        'Causes: ', arrayStringConcat(arrayMap(\n        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),\n        arraySlice(arraySort(top -> -top.2, arrayZip(causes.1, causes.2)), 1, 3)), ', ')\n        || if(length(causes.1) > 3, concat(' and ', toString(length(causes.1) - 3), ' more'), ''), '. ',\n        'Tenants: ', arrayStringConcat(arrayMap(\n        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),\n        arraySlice(arraySort(top -> -top.2, arrayZip(tenants.1, tenants.2)), 1, 3)), ', ')\n        || if(length(tenants.1) > 3, concat(' and ', toString(length(tenants.1) - 3), ' more'), ''), '. Tools: ', arrayStringConcat(arrayMap(\n        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),\n        arraySlice(arraySort(top -> -top.2, arrayZip(tools.1, tools.2)), 1, 3)), ', ')\n        || if(length(tools.1) > 3, concat(' and ', toString(length(tools.1) - 3), ' more'), ''), '. ',\n        'Fix the leading cause. ', 'One successful call resolves this.') AS description,\n    failures AS value\nFROM (\n    SELECT server, apart, sum(calls) AS failures, sum(seen) AS failures_seen, min(t) AS earliest, max(t) AS latest,\n        any(call_worked) AS last_success, any(any_worked) > 0 AS proven, max(rated > 0) AS any_rated,\n        sumIf(seen, category = 'payment_required') AS unpaid,\n        sumIf(seen, owner NOT IN ('caller', 'client')) AS not_callers,\n        sumIf(seen, owner NOT IN ('caller', 'client') AND disposition = 'fatal') AS lasting,\n        sumMap([toString(category)], [calls]) AS causes, sumMap([toString(tenant)], [calls]) AS tenants, sumMap([toString(tool)], [calls]) AS tools\n    FROM (\n        SELECT *, maxIf(t, worked AND is_call) OVER by_server AS call_worked, maxIf(t, worked) OVER by_server AS any_worked,\n            uniqExactIf(intDiv(t, 3600), old_unrated) OVER by_server >= 6 AS routine\n        FROM (\n            SELECT toUInt32(time) AS t, tenant, tool, category, disposition, owner, calls, seen, rated,\n                category = 'payment_required' AND rated = 0 AND t < toUInt32($__toTime) - 21600 AS old_unrated, \n        server, if(false, toString(tenant), '') AS apart, category = 'ok' AS worked, method = 'tools/call' AS is_call,\n        NOT worked AND rated > 0 AND category != 'cancelled' AND NOT (category = 'handshake' AND status = 405)\n            AND method IN ('tools/call', '', 'initialize', 'server/discover', 'tools/list')\n        AS failed\n            FROM (\n                SELECT * FROM calls(since = intDiv(toUInt32($__toTime) - 604800, 3600) * 3600, until = toUInt32($__toTime), step = 0) WHERE toUInt32(toStartOfHour(time)) NOT IN detailed\n                UNION ALL\n                SELECT * FROM calls(since = intDiv(toUInt32($__toTime) - 604800, 3600) * 3600, until = toUInt32($__toTime), step = 5) WHERE toUInt32(toStartOfHour(time)) IN detailed)\n            WHERE notEmpty(suspects) AND has(suspects.1, server) AND has(arrayZip(suspects.1, suspects.2), (server, apart)) AND (worked OR failed OR old_unrated) AND true)\n        WINDOW by_server AS (PARTITION BY server, apart))\n    WHERE failed AND t > if(is_call, call_worked, any_worked) AND (rated > 0 OR NOT routine)\n    GROUP BY server, apart)\nWHERE failures_seen >= enough AND earliest <= toUInt32($__toTime) - 120\n    AND (lasting >= enough OR latest - earliest >= 300 AND (not_callers >= enough OR failures_seen >= 2 * enough))\n    AND NOT (unpaid >= 3 AND 2 * unpaid > failures_seen)\nORDER BY proven DESC, floor(log10(failures)) DESC, server, apart\nLIMIT 50"
              refId: Text
            refId: Text
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              conditions:
                - evaluator:
                    params:
                      - 0
                    type: gt
              datasource:
                type: __expr__
                uid: __expr__
              expression: Alerts
              refId: Firing
              type: threshold
            refId: Firing
        execErrState: Error
        for: 0s
        isPaused: false
        labels:
          severity: critical
        noDataState: OK
        title: NoSuccessfulCalls
        uid: faultline-nosuccessfulcalls
      - annotations:
          dashboard_url: '{{ reReplaceAll "/+$" "" (print externalURL) }}/d/faultline-overview?from=now-6h&to=now&var-server={{ printf "%X" (or $labels.server "\t") }}{{ with $labels.tenant }}&var-tenant={{ printf "%X" . }}{{ end }}'
          description: '{{ or $values.Text.Labels.description "See the dashboard." }}'
          runbook_url: http://127.0.0.1:4380/runbooks/ErrorBudgetFastBurn
          summary: '{{ or $values.Text.Labels.summary (print "ErrorBudgetFastBurn: " $labels.server) }}'
        condition: Firing
        data:
          - datasourceUid: faultline-clickhouse
            model:
              datasource:
                type: grafana-clickhouse-datasource
                uid: faultline-clickhouse
              editorType: sql
              format: 1
              pluginVersion: 4.20.0
              queryType: table
              rawSql: |-
                SELECT server, tenant, value FROM (
                WITH
                (SELECT groupArray((server, apart)) FROM (
                    SELECT server, if(false, toString(tenant), '') AS apart
                    FROM calls(since = toUInt32($__toTime) - 300, until = toUInt32($__toTime), step = 0)
                    WHERE in_scope AND true
                    GROUP BY server, apart
                    HAVING sumIf(rated, owner IN ('server', 'operator') AND disposition != 'benign' AND rated > 0) > least(0.9, 14.4 * (1 - 0.99)) / 2 * sumIf(rated, disposition != 'benign')
                )) AS suspects,
                0.99 AS objective,
                share / (1 - objective) AS burn
                SELECT toString(server) AS server, apart AS tenant,
                    concat(concat(toString(round(100 * share, 1)), '%'), ' of calls to ', concat(if(server = '', 'an unnamed server', server), if(apart = '', '', concat(' for tenant ', apart))), ' fail through the server or its operator') AS summary,
                    concat(
                        toString(toUInt64(round(failures))), ' such failures in the last hour, and they go on. That is ', toString(round(burn, 1)),
                        ' times what an objective of ', toString(round(100 * objective, 4)), '% allows, and spends a budget of thirty days in ', toString(round(720 / burn)), ' hours. ',
                        'Causes: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(causes.1, causes.2)), 1, 3)), ', ')
                        || if(length(causes.1) > 3, concat(' and ', toString(length(causes.1) - 3), ' more'), ''), '. Tools: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tools.1, tools.2)), 1, 3)), ', ')
                        || if(length(tools.1) > 3, concat(' and ', toString(length(tools.1) - 3), ' more'), ''), '. Tenants: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tenants.1, tenants.2)), 1, 3)), ', ')
                        || if(length(tenants.1) > 3, concat(' and ', toString(length(tenants.1) - 3), ' more'), ''),
                        '. Start with the leading cause, and with what was last deployed.') AS description,
                    burn AS value
                FROM (
                    SELECT server, if(false, toString(tenant), '') AS apart, sumIf(rated, (owner IN ('server', 'operator') AND disposition != 'benign' AND rated > 0) AS ours) AS failures, sumIf(seen, ours) AS failures_seen,
                        failures / sumIf(rated, disposition != 'benign') AS share, max(category = 'ok') AS proven,
                        sumMapIf([toString(category)], [rated], ours) AS causes, sumMapIf([toString(tenant)], [rated], ours) AS tenants, sumMapIf([toString(tool)], [rated], ours) AS tools
                    FROM calls(since = toUInt32($__toTime) - 3600, until = toUInt32($__toTime), step = 0)
                    WHERE notEmpty(suspects) AND has(suspects.1, server) AND in_scope AND true
                    GROUP BY server, apart)
                WHERE has(suspects, (server, apart)) AND failures_seen >= 20 AND share > least(0.9, 14.4 * (1 - 0.99))
                    AND (proven OR server NOT IN ('', '(other)'))
                ORDER BY proven DESC, floor(log10(failures)) DESC, server, apart
                LIMIT 50
                )
              refId: Alerts
            refId: Alerts
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: faultline-clickhouse
            model:
              datasource:
                type: grafana-clickhouse-datasource
                uid: faultline-clickhouse
              editorType: sql
              format: 1
              pluginVersion: 4.20.0
              queryType: table
              rawSql: |-
                WITH
                (SELECT groupArray((server, apart)) FROM (
                    SELECT server, if(false, toString(tenant), '') AS apart
                    FROM calls(since = toUInt32($__toTime) - 300, until = toUInt32($__toTime), step = 0)
                    WHERE in_scope AND true
                    GROUP BY server, apart
                    HAVING sumIf(rated, owner IN ('server', 'operator') AND disposition != 'benign' AND rated > 0) > least(0.9, 14.4 * (1 - 0.99)) / 2 * sumIf(rated, disposition != 'benign')
                )) AS suspects,
                0.99 AS objective,
                share / (1 - objective) AS burn
                SELECT toString(server) AS server, apart AS tenant,
                    concat(concat(toString(round(100 * share, 1)), '%'), ' of calls to ', concat(if(server = '', 'an unnamed server', server), if(apart = '', '', concat(' for tenant ', apart))), ' fail through the server or its operator') AS summary,
                    concat(
                        toString(toUInt64(round(failures))), ' such failures in the last hour, and they go on. That is ', toString(round(burn, 1)),
                        ' times what an objective of ', toString(round(100 * objective, 4)), '% allows, and spends a budget of thirty days in ', toString(round(720 / burn)), ' hours. ',
                        'Causes: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(causes.1, causes.2)), 1, 3)), ', ')
                        || if(length(causes.1) > 3, concat(' and ', toString(length(causes.1) - 3), ' more'), ''), '. Tools: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tools.1, tools.2)), 1, 3)), ', ')
                        || if(length(tools.1) > 3, concat(' and ', toString(length(tools.1) - 3), ' more'), ''), '. Tenants: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tenants.1, tenants.2)), 1, 3)), ', ')
                        || if(length(tenants.1) > 3, concat(' and ', toString(length(tenants.1) - 3), ' more'), ''),
                        '. Start with the leading cause, and with what was last deployed.') AS description,
                    burn AS value
                FROM (
                    SELECT server, if(false, toString(tenant), '') AS apart, sumIf(rated, (owner IN ('server', 'operator') AND disposition != 'benign' AND rated > 0) AS ours) AS failures, sumIf(seen, ours) AS failures_seen,
                        failures / sumIf(rated, disposition != 'benign') AS share, max(category = 'ok') AS proven,
                        sumMapIf([toString(category)], [rated], ours) AS causes, sumMapIf([toString(tenant)], [rated], ours) AS tenants, sumMapIf([toString(tool)], [rated], ours) AS tools
                    FROM calls(since = toUInt32($__toTime) - 3600, until = toUInt32($__toTime), step = 0)
                    WHERE notEmpty(suspects) AND has(suspects.1, server) AND in_scope AND true
                    GROUP BY server, apart)
                WHERE has(suspects, (server, apart)) AND failures_seen >= 20 AND share > least(0.9, 14.4 * (1 - 0.99))
                    AND (proven OR server NOT IN ('', '(other)'))
                ORDER BY proven DESC, floor(log10(failures)) DESC, server, apart
                LIMIT 50
              refId: Text
            refId: Text
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              conditions:
                - evaluator:
                    params:
                      - 0
                    type: gt
              datasource:
                type: __expr__
                uid: __expr__
              expression: Alerts
              refId: Firing
              type: threshold
            refId: Firing
        execErrState: Error
        for: 0s
        isPaused: false
        labels:
          severity: critical
        noDataState: OK
        title: ErrorBudgetFastBurn
        uid: faultline-errorbudgetfastburn
      - annotations:
          dashboard_url: '{{ reReplaceAll "/+$" "" (print externalURL) }}/d/faultline-overview?from=now-6h&to=now&var-server={{ printf "%X" (or $labels.server "\t") }}{{ with $labels.tenant }}&var-tenant={{ printf "%X" . }}{{ end }}'
          description: '{{ or $values.Text.Labels.description "See the dashboard." }}'
          runbook_url: http://127.0.0.1:4380/runbooks/ErrorBudgetSlowBurn
          summary: '{{ or $values.Text.Labels.summary (print "ErrorBudgetSlowBurn: " $labels.server) }}'
        condition: Firing
        data:
          - datasourceUid: faultline-clickhouse
            model:
              datasource:
                type: grafana-clickhouse-datasource
                uid: faultline-clickhouse
              editorType: sql
              format: 1
              pluginVersion: 4.20.0
              queryType: table
              rawSql: |-
                SELECT server, tenant, value FROM (
                WITH
                (SELECT groupArray((server, apart)) FROM (
                    SELECT server, if(false, toString(tenant), '') AS apart
                    FROM calls(since = toUInt32($__toTime) - 1800, until = toUInt32($__toTime), step = 0)
                    WHERE in_scope AND true
                    GROUP BY server, apart
                    HAVING sumIf(rated, owner IN ('server', 'operator') AND disposition != 'benign' AND rated > 0) > least(0.9, 6 * (1 - 0.99)) / 2 * sumIf(rated, disposition != 'benign')
                )) AS suspects,
                0.99 AS objective,
                share / (1 - objective) AS burn
                SELECT toString(server) AS server, apart AS tenant,
                    concat(concat(toString(round(100 * share, 1)), '%'), ' of calls to ', concat(if(server = '', 'an unnamed server', server), if(apart = '', '', concat(' for tenant ', apart))), ' fail through the server or its operator') AS summary,
                    concat(
                        toString(toUInt64(round(failures))), ' such failures in the last six hours, and they go on. That is ', toString(round(burn, 1)),
                        ' times what an objective of ', toString(round(100 * objective, 4)), '% allows, and spends a budget of thirty days in ', toString(round(720 / burn)), ' hours. ',
                        'Causes: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(causes.1, causes.2)), 1, 3)), ', ')
                        || if(length(causes.1) > 3, concat(' and ', toString(length(causes.1) - 3), ' more'), ''), '. Tools: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tools.1, tools.2)), 1, 3)), ', ')
                        || if(length(tools.1) > 3, concat(' and ', toString(length(tools.1) - 3), ' more'), ''), '. Tenants: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tenants.1, tenants.2)), 1, 3)), ', ')
                        || if(length(tenants.1) > 3, concat(' and ', toString(length(tenants.1) - 3), ' more'), ''),
                        '. Start with the leading cause, and with what was last deployed.') AS description,
                    burn AS value
                FROM (
                    SELECT server, if(false, toString(tenant), '') AS apart, sumIf(rated, (owner IN ('server', 'operator') AND disposition != 'benign' AND rated > 0) AS ours) AS failures, sumIf(seen, ours) AS failures_seen,
                        failures / sumIf(rated, disposition != 'benign') AS share, max(category = 'ok') AS proven,
                        sumMapIf([toString(category)], [rated], ours) AS causes, sumMapIf([toString(tenant)], [rated], ours) AS tenants, sumMapIf([toString(tool)], [rated], ours) AS tools
                    FROM calls(since = toUInt32($__toTime) - 21600, until = toUInt32($__toTime), step = 0)
                    WHERE notEmpty(suspects) AND has(suspects.1, server) AND in_scope AND true
                    GROUP BY server, apart)
                WHERE has(suspects, (server, apart)) AND failures_seen >= 20 AND share > least(0.9, 6 * (1 - 0.99))
                    AND (proven OR server NOT IN ('', '(other)'))
                ORDER BY proven DESC, floor(log10(failures)) DESC, server, apart
                LIMIT 50
                )
              refId: Alerts
            refId: Alerts
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: faultline-clickhouse
            model:
              datasource:
                type: grafana-clickhouse-datasource
                uid: faultline-clickhouse
              editorType: sql
              format: 1
              pluginVersion: 4.20.0
              queryType: table
              rawSql: |-
                WITH
                (SELECT groupArray((server, apart)) FROM (
                    SELECT server, if(false, toString(tenant), '') AS apart
                    FROM calls(since = toUInt32($__toTime) - 1800, until = toUInt32($__toTime), step = 0)
                    WHERE in_scope AND true
                    GROUP BY server, apart
                    HAVING sumIf(rated, owner IN ('server', 'operator') AND disposition != 'benign' AND rated > 0) > least(0.9, 6 * (1 - 0.99)) / 2 * sumIf(rated, disposition != 'benign')
                )) AS suspects,
                0.99 AS objective,
                share / (1 - objective) AS burn
                SELECT toString(server) AS server, apart AS tenant,
                    concat(concat(toString(round(100 * share, 1)), '%'), ' of calls to ', concat(if(server = '', 'an unnamed server', server), if(apart = '', '', concat(' for tenant ', apart))), ' fail through the server or its operator') AS summary,
                    concat(
                        toString(toUInt64(round(failures))), ' such failures in the last six hours, and they go on. That is ', toString(round(burn, 1)),
                        ' times what an objective of ', toString(round(100 * objective, 4)), '% allows, and spends a budget of thirty days in ', toString(round(720 / burn)), ' hours. ',
                        'Causes: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(causes.1, causes.2)), 1, 3)), ', ')
                        || if(length(causes.1) > 3, concat(' and ', toString(length(causes.1) - 3), ' more'), ''), '. Tools: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tools.1, tools.2)), 1, 3)), ', ')
                        || if(length(tools.1) > 3, concat(' and ', toString(length(tools.1) - 3), ' more'), ''), '. Tenants: ', arrayStringConcat(arrayMap(
                        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', toString(toUInt64(round(top.2))), ')'),
                        arraySlice(arraySort(top -> -top.2, arrayZip(tenants.1, tenants.2)), 1, 3)), ', ')
                        || if(length(tenants.1) > 3, concat(' and ', toString(length(tenants.1) - 3), ' more'), ''),
                        '. Start with the leading cause, and with what was last deployed.') AS description,
                    burn AS value
                FROM (
                    SELECT server, if(false, toString(tenant), '') AS apart, sumIf(rated, (owner IN ('server', 'operator') AND disposition != 'benign' AND rated > 0) AS ours) AS failures, sumIf(seen, ours) AS failures_seen,
                        failures / sumIf(rated, disposition != 'benign') AS share, max(category = 'ok') AS proven,
                        sumMapIf([toString(category)], [rated], ours) AS causes, sumMapIf([toString(tenant)], [rated], ours) AS tenants, sumMapIf([toString(tool)], [rated], ours) AS tools
                    FROM calls(since = toUInt32($__toTime) - 21600, until = toUInt32($__toTime), step = 0)
                    WHERE notEmpty(suspects) AND has(suspects.1, server) AND in_scope AND true
                    GROUP BY server, apart)
                WHERE has(suspects, (server, apart)) AND failures_seen >= 20 AND share > least(0.9, 6 * (1 - 0.99))
                    AND (proven OR server NOT IN ('', '(other)'))
                ORDER BY proven DESC, floor(log10(failures)) DESC, server, apart
                LIMIT 50
              refId: Text
            refId: Text
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              conditions:
                - evaluator:
                    params:
                      - 0
                    type: gt
              datasource:
                type: __expr__
                uid: __expr__
              expression: Alerts
              refId: Firing
              type: threshold
            refId: Firing
        execErrState: Error
        for: 0s
        isPaused: false
        labels:
          severity: warning
        noDataState: OK
        title: ErrorBudgetSlowBurn
        uid: faultline-errorbudgetslowburn
      - annotations:
          dashboard_url: '{{ reReplaceAll "/+$" "" (print externalURL) }}/d/faultline-pipeline?from=now-7d&to=now'
          description: '{{ or $values.Text.Labels.description "See the dashboard." }}'
          runbook_url: http://127.0.0.1:4380/runbooks/SourceSilent
          summary: '{{ or $values.Text.Labels.summary (print "SourceSilent: " $labels.source) }}'
        condition: Firing
        data:
          - datasourceUid: faultline-clickhouse
            model:
              datasource:
                type: grafana-clickhouse-datasource
                uid: faultline-clickhouse
              editorType: sql
              format: 1
              pluginVersion: 4.20.0
              queryType: table
              rawSql: |-
                SELECT source, value FROM (
                SELECT toString(source) AS source,
                    concat(source, ' has gone silent') AS summary,
                    concat(
                        'Its last call ended at ', formatDateTime(toDateTime(last_heard, 'UTC'), '%F %R UTC'), '. Even in a quiet hour it reports ', toString(quiet_hour),
                        ' calls. No other alert can see its traffic now. Check that it is running, and its exporter, token and route to Faultline.') AS description,
                    toFloat64(silence) AS value
                FROM (
                    SELECT source, max(latest) AS last_heard, toUInt32($__toTime) - last_heard AS silence, sum(reported) AS in_week,
                        arrayMax(arrayDifference(arraySort(groupArray(hour)))) - 3600 AS longest_pause,
                        quantileExactLow(0.1)(reported) AS quiet_hour
                    FROM (
                        SELECT source, toUInt32(toStartOfHour(time)) AS hour, sum(seen) AS reported, toUInt32(max(last_seen)) AS latest
                        FROM sources(since = intDiv(toUInt32($__toTime) - 1209600, 3600) * 3600, until = toUInt32($__toTime), step = 0)
                        WHERE NOT failures_only AND true
                        GROUP BY source, hour)
                    GROUP BY source
                    HAVING count() >= 3 AND silence < 345600 AND silence * quiet_hour / 3600 >= 20
                        AND silence >= greatest(600, if(longest_pause > 0, longest_pause + 7200, 0))
                )
                ORDER BY in_week DESC, source
                LIMIT 50
                )
              refId: Alerts
            refId: Alerts
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: faultline-clickhouse
            model:
              datasource:
                type: grafana-clickhouse-datasource
                uid: faultline-clickhouse
              editorType: sql
              format: 1
              pluginVersion: 4.20.0
              queryType: table
              rawSql: |-
                SELECT toString(source) AS source,
                    concat(source, ' has gone silent') AS summary,
                    concat(
                        'Its last call ended at ', formatDateTime(toDateTime(last_heard, 'UTC'), '%F %R UTC'), '. Even in a quiet hour it reports ', toString(quiet_hour),
                        ' calls. No other alert can see its traffic now. Check that it is running, and its exporter, token and route to Faultline.') AS description,
                    toFloat64(silence) AS value
                FROM (
                    SELECT source, max(latest) AS last_heard, toUInt32($__toTime) - last_heard AS silence, sum(reported) AS in_week,
                        arrayMax(arrayDifference(arraySort(groupArray(hour)))) - 3600 AS longest_pause,
                        quantileExactLow(0.1)(reported) AS quiet_hour
                    FROM (
                        SELECT source, toUInt32(toStartOfHour(time)) AS hour, sum(seen) AS reported, toUInt32(max(last_seen)) AS latest
                        FROM sources(since = intDiv(toUInt32($__toTime) - 1209600, 3600) * 3600, until = toUInt32($__toTime), step = 0)
                        WHERE NOT failures_only AND true
                        GROUP BY source, hour)
                    GROUP BY source
                    HAVING count() >= 3 AND silence < 345600 AND silence * quiet_hour / 3600 >= 20
                        AND silence >= greatest(600, if(longest_pause > 0, longest_pause + 7200, 0))
                )
                ORDER BY in_week DESC, source
                LIMIT 50
              refId: Text
            refId: Text
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              conditions:
                - evaluator:
                    params:
                      - 0
                    type: gt
              datasource:
                type: __expr__
                uid: __expr__
              expression: Alerts
              refId: Firing
              type: threshold
            refId: Firing
        execErrState: Error
        for: 0s
        isPaused: false
        labels:
          severity: warning
        noDataState: OK
        title: SourceSilent
        uid: faultline-sourcesilent
