-- Gives: server, apart, who, seconds, age, fading, refused, total, refused_seen, unrated_seen
--
-- The worst windows of 30 s, 1 min and 5 min, if they would be a spike against the lowest baseline.
-- A window counts for four minutes after its end, which keeps an alert from flapping, and is fading in the last.

{{define "spike.sliding"}}arrayCumSum({{.}}) - arrayShiftRight(arrayCumSum({{.}}), slots){{end}}

SELECT server, apart, who, 5 * slots AS seconds, 540 - 5 * toInt32(last_slot) AS age, toBool(age > 180) AS fading,
    refused, refused_seen, unrated_seen,
    -- Callers may pause while refusals go on, so a short window holds at least its part of five minutes' calls.
    greatest(ended, ended_in_five_minutes * slots / 60) AS total,
    {{.Setting .Args.share}} AS too_high, {{template "spike.normal" .}} AS normal, {{template "spike.evidence"}} AS evidence, false AS known
FROM (
    SELECT *, arrayJoin([6, 12, 60]) AS slots
    FROM (
        SELECT names.1 AS server, names.2 AS apart, arrayJoin(if(names.3 = '', [''], ['', names.3])) AS who,
            sumForEach(slot_refused) AS refusals, sumForEach(slot_total) AS totals, sumForEach(slot_seen) AS refusals_seen, sumForEach(slot_unrated) AS unrated
        FROM (
            SELECT if(tenant_id GLOBAL IN (SELECT {{template "id" "who"}} FROM suspects), tenant_id, server_id) AS id,
                (toString(any(server)), any(apart), if(id = any(server_id), '', toString(any(tenant)))) AS names,
                {{template "spike.slots" .}}
            WHERE {{template "those_servers" .}}
            GROUP BY id)
        GROUP BY server, apart, who
        HAVING arraySum(refusals_seen + unrated) >= {{.Setting "spike_floor"}} - 0.001))
ARRAY JOIN
    arrayEnumerate(totals) AS last_slot, refusals_seen + unrated AS refused_last,
    {{template "spike.sliding" "refusals"}} AS refused, {{template "spike.sliding" "totals"}} AS ended,
    {{template "spike.sliding" "refusals_seen"}} AS refused_seen, {{template "spike.sliding" "unrated"}} AS unrated_seen,
    arrayCumSum(totals) - arrayShiftRight(arrayCumSum(totals), 60) AS ended_in_five_minutes
WHERE age < 240 AND refused_last > 0 AND (({{template "spike.by_share" .}} AS by_share) OR unrated_seen >= {{template "spike.count_floor" .}})
ORDER BY if(by_share, evidence, unrated_seen) DESC, age
LIMIT 1 BY server, apart, who, seconds, fading, by_share
