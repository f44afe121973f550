-- Gives: server, apart, objective, failures, share
--
-- Those where it has not stopped. The short window has half the threshold, or its noise would make the alert flap.
SELECT *
FROM (
    SELECT server, apart, {{rate "hit"}} AS lately
    FROM {{template "ended" .}}
    WHERE server GLOBAL IN (SELECT server FROM spent)
    GROUP BY server, apart) AS recent
JOIN spent USING (server, apart)
WHERE lately > too_high / 2
ORDER BY proven DESC, floor(log10(failures)) DESC, server, apart
LIMIT {{.MaxAlerts}}
