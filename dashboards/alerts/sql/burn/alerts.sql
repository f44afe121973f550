-- The words.
WITH share / (1 - objective) AS burn

SELECT toString(server) AS server, apart AS tenant,
    concat({{template "percent" "share"}}, ' of calls to ', {{template "subject"}}, ' fail through the server or its operator') AS summary,
    trimRight(concat(
        {{template "count" "failures"}}, ' such failures in the last {{.Args.period}}, and they go on. That is ', toString(round(burn, 1)),
        ' times what an objective of ', toString(round(100 * objective, 4)), '% allows, and spends a budget of thirty days in ', toString(round(720 / burn)), ' hours. ',
        'Causes: ', {{template "top" "causes"}}, '. ', doubt, 'Tools: ', {{template "top" "tools"}},
        '. Start with the leading cause, and with what was last deployed. ', {{template "tenants"}})) AS description,
    burn AS value
FROM {{template "doubts" .}} AS doubts
RIGHT JOIN (
    SELECT *
    FROM (
        SELECT server, {{.Apart}} AS apart, sumMap([{{template "cause"}}], [rated]) AS causes,
            sumMap([toString(tenant)], [rated]) AS tenants, sumMap([toString(tool)], [rated]) AS tools
        FROM calls(since = {{.Ago .Args.long}}, until = {{.Now}}, step = 0)
        WHERE {{template "those_servers" .}} AND {{.Args.hit}} AND in_scope AND {{.Included}}
        GROUP BY server, apart) AS details
    JOIN burning USING (server, apart)) AS incidents USING (server, apart)
