-- Gives: server, apart, who, seconds, age, fading, refused, total, refused_seen, unrated_seen, known, usual, usual_count
--
-- What is usual for each window: the median hour of a week that ended six hours ago, so that an incident
-- does not become its own baseline. It takes six hours with calls. A small tenant's hours say little,
-- so a tenant is allowed at least its server's share.
SELECT *,
    toBool(indexOf(names, '') > 0 AND shares[indexOf(names, '')] >= 0) AS known,
    greatest(0, shares[indexOf(names, '')], shares[indexOf(names, who)]) AS usual,
    counts[indexOf(names, who)] AS usual_count
FROM (
    SELECT server, apart, groupArray(who) AS names, groupArray(share) AS shares, groupArray(busy_hour) AS counts
    FROM (
        SELECT server, apart, who,
            if(countIf(total > 0) >= 6, quantileExactLowIf(0.5)(refused / total, total > 0), -1) AS share,
            if(count() >= 6, quantileExact(0.75)(unrated_seen), 0) AS busy_hour
        FROM (
            SELECT server, {{.Apart}} AS apart, {{template "who" .}} AS who, {{template "spike.sums" .}}
            FROM calls(since = {{.HourOf 626400}}, until = {{.HourOf 21600}}, step = 3600)
            WHERE {{template "those_servers" .}} AND in_scope AND {{.Included}}
            GROUP BY server, apart, who, toStartOfHour(time))
        GROUP BY server, apart, who)
    GROUP BY server, apart) AS weeks
RIGHT JOIN windows USING (server, apart)
