-- Gives: server, apart, who, fellows, credential, known, usual, too_high, too_many, by_count
--
-- Whom to alert on: each tenant that stands out, or else the whole server. It is the server if no tenant
-- stands out, if the rest are refused too, or if those that stand out are most of its tenants or over 20.
-- A tenant's alert ends as it begins to fade, lest it show for a moment when its server's ends.
SELECT server, apart, subject.1 AS who, subject.2[1] AS usual, subject.2[2] AS too_high, known, too_many, by_count,
    greatest(toInt64(victims) - 1, 0) AS fellows,
    -- A credential is named if nearly all the refusals used it, and no tenant that is being served does.
    if(arrayMax(credentials.2) >= 0.9 * arraySum(credentials.2) AND (spread OR NOT has(serving, commonest)), commonest, '') AS credential
FROM (
    SELECT *, {{template "spike.normal" .}} AS normal,
        victims = 0 OR server_spikes AND if(by_count,
            unrated_seen >= greatest({{.Setting "spike_floor"}}, too_many * seconds),
            refused >= (normal + too_high) / 2 * total AND {{template "spike.evidence"}} >= 6) AS spread,
        arrayJoin(if(spread OR victims > 20 OR victims >= 3 AND victims > named / 2, [('', [usual, too_high])], current_victims)) AS subject,
        if(spread, all_credentials, victims_credentials) AS credentials, {{template "first" "credentials"}} AS commonest
    FROM (
        -- The sums are those of the rest.
        SELECT server, apart, server_spikes, seconds, known, usual, too_high, too_many, by_count,
            countIf({{template "is_named"}}) AS named, countIf(stands_out) AS victims, groupArrayIf((tenant, limits), stands_out AND current) AS current_victims,
            sumIf(t.refused, NOT stands_out) AS refused, sumIf(t.total, NOT stands_out) AS total,
            sumIf(t.refused_seen, NOT stands_out) AS refused_seen, sumIf(t.unrated_seen, NOT stands_out) AS unrated_seen,
            sumMap(refused_with.1, refused_with.2) AS all_credentials, sumMapIf(refused_with.1, refused_with.2, stands_out) AS victims_credentials,
            groupUniqArrayArrayIf(served_with, NOT stands_out) AS serving
        FROM tenants AS t
        GROUP BY server, apart, server_spikes, seconds, known, usual, too_high, too_many, by_count))
-- Where there is no room for all, servers with a history come first, and then each server's first alert.
ORDER BY known DESC, row_number() OVER (PARTITION BY server ORDER BY apart, who), server
LIMIT {{.MaxAlerts}}
