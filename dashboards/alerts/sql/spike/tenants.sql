-- Gives: server, apart, tenant, stands_out, current, limits, refused, total, refused_seen, unrated_seen, refused_with, served_with, server_spikes, seconds, known, usual, too_high, too_many, by_count
--
-- Each tenant of those servers, in that window. One stands out if it has a spike of its own, or if it
-- has a large part of its server's spike and that is no accident.

{{define "spike.in_window"}}arraySum(arraySlice({{.}}, intDiv(540 - age - seconds, 5) + 1, intDiv(seconds, 5))){{end}}

SELECT *, {{template "spike.normal" .}} AS normal,
    {{template "spike.in_window" "slot_refused"}} AS refused, {{template "spike.in_window" "slot_total"}} AS total,
    {{template "spike.in_window" "slot_seen"}} AS refused_seen, {{template "spike.in_window" "slot_unrated"}} AS unrated_seen,
    indexOf(spiking, tenant) AS own, if(own > 0, own_limits[own], [usual, too_high]) AS limits,
    toBool(has(still_spiking, if(own > 0, tenant, ''))) AS current,
    toBool(apart = '' AND {{template "is_named"}} AND (own > 0 OR server_spikes AND if(by_count,
        unrated_seen >= 0.9 * sum(unrated_seen) OVER whole_server,
        refused >= 0.2 * sum(refused) OVER whole_server AND refused >= too_high * total AND {{template "spike.evidence"}} >= 8))) AS stands_out
FROM (
    SELECT server, apart, toString(tenant) AS tenant,
        sumMapIf([toString(credential)], [seen], hit) AS refused_with, groupUniqArrayIf(toString(credential), worked) AS served_with,
        {{template "spike.slots" .}}
    WHERE {{template "those_servers" .}}
    GROUP BY server, apart, tenant) AS recent
JOIN servers USING (server, apart)
WINDOW whole_server AS (PARTITION BY server, apart)
