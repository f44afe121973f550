-- Gives: server, apart, who
--
-- The servers and tenants with enough refusals for any spike. Mostly there are none, and of a server's
-- many tenants few, which spares the next step a row of windows for each.
SELECT server, {{.Apart}} AS apart, arrayJoin(if(apart = '' AND {{template "is_named"}}, ['', toString(tenant)], [''])) AS who
FROM calls(since = {{.Earliest}}, until = {{.Now}}, step = 5)
WHERE in_scope AND {{.Args.hit}} AND {{.Included}}
GROUP BY server, apart, who
HAVING sum(seen) >= {{.Setting "spike_floor"}} - 0.001
