-- Gives: server, apart, who
--
-- The servers and tenants with enough refusals for any spike. Mostly there are none, and of a server's
-- many tenants few, which spares the next step a row of windows for each.
SELECT server, {{.Apart}} AS apart, arrayJoin(if(apart = '' AND {{template "is_named"}}, ['', toString(tenant)], [''])) AS who
FROM {{template "recent calls" .}} AND {{.Args.hit}}
GROUP BY server, apart, who
HAVING sum(seen) >= {{.Setting "spike_floor"}} - 0.001
