-- The budget burns when failures that the server or its operator owns are too frequent in a long
-- window, which shows that it matters, and in a short one, which shows that it has not stopped.
-- The short one has half the threshold, or its noise would make the alert flap.

{{define "burn.ours"}}owner IN ('server', 'operator') AND disposition != 'benign' AND rated > 0{{end}}

{{define "burn.too_high"}}least(0.9, {{.Args.factor}} * (1 - {{.Setting "objective"}})){{end}}

{{define "burn.suspects"}}
    SELECT server, {{.Apart}} AS apart
    FROM calls(since = {{.Ago .Args.short}}, until = {{.Now}}, step = 0)
    WHERE in_scope AND {{.Included}}
    GROUP BY server, apart
    HAVING sumIf(rated, {{template "burn.ours"}}) > {{template "burn.too_high" .}} / 2 * sumIf(rated, disposition != 'benign')
{{end}}

WITH
(SELECT groupArray((server, apart)) FROM ({{template "burn.suspects" .}})) AS suspects,
{{.Setting "objective"}} AS objective,
share / (1 - objective) AS burn

SELECT toString(server) AS server, apart AS tenant,
    concat({{template "percent" "share"}}, ' of calls to ', {{template "subject"}}, ' fail through the server or its operator') AS summary,
    concat(
        {{template "count" "failures"}}, ' such failures in the last {{.Args.period}}, and they go on. That is ', toString(round(burn, 1)),
        ' times what an objective of ', toString(round(100 * objective, 4)), '% allows, and spends a budget of thirty days in ', toString(round(720 / burn)), ' hours. ',
        'Causes: ', {{template "top" "causes"}}, '. Tools: ', {{template "top" "tools"}}, '. Tenants: ', {{template "top" "tenants"}},
        '. Start with the leading cause, and with what was last deployed.') AS description,
    burn AS value
FROM (
    SELECT server, {{.Apart}} AS apart, sumIf(rated, ({{template "burn.ours"}}) AS ours) AS failures, sumIf(seen, ours) AS failures_seen,
        failures / sumIf(rated, disposition != 'benign') AS share, max(category = 'ok') AS proven,
        sumMapIf([toString(category)], [rated], ours) AS causes, sumMapIf([toString(tenant)], [rated], ours) AS tenants, sumMapIf([toString(tool)], [rated], ours) AS tools
    FROM calls(since = {{.Ago .Args.long}}, until = {{.Now}}, step = 0)
    WHERE notEmpty(suspects) AND has(suspects.1, server) AND in_scope AND {{.Included}}
    GROUP BY server, apart)
WHERE has(suspects, (server, apart)) AND failures_seen >= {{.Setting "burn_floor"}} AND share > {{template "burn.too_high" .}}
    -- What a gateway refuses before routing has no server, while its successes do.
    AND (proven OR server NOT IN ('', '(other)'))
ORDER BY proven DESC, floor(log10(failures)) DESC, server, apart
LIMIT {{.MaxAlerts}}
