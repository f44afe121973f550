-- Gives: server, apart, who, seconds, age, current, pace, known, usual, too_high, too_many, by_count, healthy_takes, refusal_takes
--
-- How many seconds a success and a refusal have taken in the last day.
SELECT *, if(succeeded, own_successes, servers_successes) AS healthy_takes, refusal_takes
FROM (
    SELECT server, {{.Apart}} AS apart, {{template "who" .}} AS who, max(category = 'ok') AS succeeded,
        {{template "duration" "category = 'ok'"}} AS own_successes, {{template "duration" .Args.hit}} AS refusal_takes,
        maxIf(own_successes, who = '') OVER (PARTITION BY server, apart) AS servers_successes
    FROM calls(since = {{.HourOf 86400}}, until = {{.Now}}, step = 0)
    WHERE {{template "those_servers" .}} AND in_scope AND {{.Included}}
    GROUP BY server, apart, who) AS day
RIGHT JOIN spikes USING (server, apart, who)
