-- Gives: server, apart, objective, too_high, failures, share, proven
--
-- The servers whose budget burns too fast over the long window, which shows that it matters.
SELECT server, {{.Apart}} AS apart, toFloat64({{.Setting "objective"}}) AS objective, least(0.9, {{.Args.factor}} * (1 - objective)) AS too_high,
    sumIf(rated, {{.Args.hit}}) AS failures, ifNull({{rate .Args.hit}}, 0) AS share, max(category = 'ok') AS proven
FROM calls(since = {{.Ago .Args.long}}, until = {{.Now}}, step = 0)
WHERE in_scope AND {{.Included}}
GROUP BY server, apart
HAVING share > too_high AND sumIf(seen, {{.Args.hit}} AND rated > 0) >= {{.Setting "burn_floor"}}
    -- What a gateway refuses before routing has no server, while its successes do.
    AND (proven OR server NOT IN ('', '(other)'))
