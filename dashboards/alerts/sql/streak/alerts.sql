-- The words.
SELECT toString(server) AS server,
    {{if .Args.payment}}
    if(length(tenants.1) = 1 AND tenants.1[1] != '(other)', tenants.1[1], apart) AS tenant,
    concat(if(tenant = '', 'Callers are ', concat('Tenant ', tenant, ' is ')), if(sure_share < 0.5, 'probably ', ''), 'out of credit on ', {{template "server"}}) AS summary,
    {{else}}
    apart AS tenant,
    concat('No call to ', {{template "subject"}}, ' succeeds') AS summary,
    {{end}}
    trimRight(concat(
        {{template "count" "failures"}}, {{if .Args.payment}}' calls were refused for payment '{{else}}' requests failed '{{end}},
        multiIf(NOT any_rated, 'in the last hour, by a source that reports only failures',
            last_success > 0, concat('since the last success, at ', {{template "time" "last_success"}}), 'with no success on record'),
        '; the latest at ', {{template "time" "latest"}}, '. ',
        {{if not .Args.payment}}
        'Causes: ', {{template "top" "causes"}}, '. ',
        {{end}}
        doubt, 'Tools: ', {{template "top" "tools"}}, '. ',
        {{if .Args.payment}}'Add credit: waiting will not help. '{{else}}'Fix the leading cause. '{{end}}, 'One successful call resolves this. ',
        {{template "tenants"}})) AS description,
    failures AS value
FROM {{template "doubts" .}} AS doubts
RIGHT JOIN streaks USING (server, apart)
