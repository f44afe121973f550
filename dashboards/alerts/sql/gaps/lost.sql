-- A loss cannot be mended, so it fires for an hour after it is noticed.
SELECT 'Faultline has lost data that it had acknowledged' AS summary,
    concat(
        'The counts from ', {{template "time" "min(since)"}}, ' to ', {{template "time" "max(until)"}}, ' may be too low',
        if(sum(records) > 0, concat(', by at least ', toString(sum(records)), ' spans, events and log records'), ''),
        '. Why: ', argMax(cause, noticed), '. Check the disks of NATS and ClickHouse.') AS description,
    toFloat64(count()) AS value
FROM gaps
WHERE kind = 'lost' AND noticed BETWEEN {{.Ago 3600}} AND {{.Now}}
HAVING value > 0
