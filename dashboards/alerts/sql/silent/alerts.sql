-- A source is silent when it has said nothing for longer than its last two weeks explain: longer than
-- its longest pause, and long enough for twenty calls at the pace of its quiet hours.
SELECT toString(source) AS source,
    concat(source, ' has gone silent') AS summary,
    concat(
        'Its last call ended at ', {{template "time" "last_heard"}}, '. Even in a quiet hour it reports ', toString(quiet_hour),
        ' calls. No other alert can see its traffic now. Check that it is running, and its exporter, token and route to Faultline.') AS description,
    toFloat64(silence) AS value
FROM (
    SELECT source, max(latest) AS last_heard, {{.Now}} - last_heard AS silence, sum(reported) AS in_week,
        arrayMax(arrayDifference(arraySort(groupArray(hour)))) - 3600 AS longest_pause,
        quantileExactLow(0.1)(reported) AS quiet_hour
    FROM (
        SELECT source, toUInt32(toStartOfHour(time)) AS hour, sum(seen) AS reported, toUInt32(max(last_seen)) AS latest
        FROM sources(since = {{.HourOf 1209600}}, until = {{.Now}}, step = 0)
        WHERE NOT failures_only AND {{.Included}}
        GROUP BY source, hour)
    GROUP BY source
    -- What lasted under three hours was a trial or a file. After four days, a source is taken to be retired.
    HAVING count() >= 3 AND silence < 345600 AND silence * quiet_hour / 3600 >= 20
        AND silence >= greatest({{.Silence}}, if(longest_pause > 0, longest_pause + 7200, 0)))
ORDER BY in_week DESC, source
LIMIT {{.MaxAlerts}}
