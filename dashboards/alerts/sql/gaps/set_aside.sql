-- The error stays out of the alert: it may name hosts and users, and is in the log.
SELECT 'Faultline cannot count some periods' AS summary,
    concat(
        'Calls in ', toString(count()), if(count() = 1, ' period', ' periods'), ' from ', {{template "time" "min(since)"}}, ' to ', {{template "time" "max(until)"}},
        ' are stored but not counted, so the counts there may be too low. Other calls are counted as usual. The error is in the log of a worker.') AS description,
    toFloat64(count()) AS value
FROM gaps
WHERE kind = 'set_aside'
HAVING value > 0
