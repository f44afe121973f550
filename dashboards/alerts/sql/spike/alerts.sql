-- The words. They say what the calls show, and never name a second tenant outside the closing list.
WITH
    {{template "server"}} AS place,
    if(sure_share < 0.5, 'probably ', '') AS hedge,
    if(credential = '', '', concat(', with credential ', credential)) AS with_credential,
    if(tenant = '' AND tenants_refused > 0 AND NOT by_count,
        concat(', for ', toString(tenants_refused), ' of ', toString(tenants_calling), if(tenants_calling = 1, ' tenant', ' tenants')), '') AS breadth

SELECT toString(server) AS server, concat(apart, who) AS tenant,
    concat(
        {{if .Args.payment}}
        if(tenant = '', concat('Calls to ', place, ' are ', hedge, 'refused for lack of credit'), concat('Tenant ', tenant, ' is ', hedge, 'out of credit on ', place)),
        {{else}}
        multiIf(
            tenant = '' AND quota, concat('A quota is ', hedge, 'used up on ', place),
            tenant = '', concat('Calls are ', hedge, 'being rate limited on ', place),
            quota, concat('Tenant ', tenant, ' has ', hedge, 'used up a quota on ', place),
            concat('Tenant ', tenant, ' is ', hedge, 'being rate limited on ', place)),
        {{end}}
        breadth, with_credential) AS summary,
    trimRight(concat(
        {{template "count" "refusals"}}, ' calls refused since ', if(began <= {{.HourOf 1800}} + 60, 'about ', ''), {{template "time" "began"}},
        if(by_count, ', from a source that reports only failures. ', concat(
            ': lately ', {{template "percent" "share"}}, ' of calls, ', if(known, concat('against a usual ', {{template "percent" "usual"}}), 'with no baseline yet'), '. ')),
        if(who = '' OR fellows = 0, '', concat(
            toString(fellows), if(fellows = 1, ' other tenant is', ' other tenants are'), ' refused on this server too', if(credential = '', '. ', ', with the same credential. '))),
        if(sure_share > 0.99, '', concat('The cause is likely, not sure, for ', {{template "percent" "(1 - sure_share)"}}, ' of the refusals. ')), doubt,
        'Tools: ', {{template "top" "tools"}}, '. ',
        multiIf(verdicts = 0, '', waits = 0, 'No wait was stated. ',
            concat('Stated wait: typically ', formatReadableTimeDelta(ceil(usual_wait)), ', at most ', formatReadableTimeDelta(ceil(longest_wait)), '. ')),
        {{if .Args.payment}}
        multiIf(credential != '', 'Add credit to the account behind that credential. ', tenant != '', 'Add credit to the account that this tenant uses here. ',
            'Find the account that these callers use, and add credit. '),
        {{else}}
        if(tenant != '', 'Slow this tenant down, or raise its limit. ', 'Slow the busiest callers down, or raise the limit. '),
        {{end}}
        if(advice = '', '', concat(advice, ' ')), {{template "tenants"}})) AS description,
    toFloat64(greatest(refusals, 1)) AS value
FROM (
    SELECT server, {{.Apart}} AS apart, {{template "who" .}} AS who, count() AS verdicts, count(retry_after_seconds) AS waits,
        ifNull(quantile(0.5)(retry_after_seconds), 0) AS usual_wait, ifNull(max(retry_after_seconds), 0) AS longest_wait,
        -- A hint that differs from call to call is about one call.
        if(uniqExact(hint) = 1, any(toString(hint)), '') AS advice, {{template "runner_up"}} AS doubt
    FROM failures(since = {{.Ago 600}}, until = {{.Now}})
    WHERE {{template "those_servers" .}} AND in_scope AND {{.Args.hit}} AND {{.Included}}
    GROUP BY server, apart, who) AS details
RIGHT JOIN (
    SELECT server, apart, who, fellows, onsets.credential AS credential, known, usual, by_count, began, refusals,
        sumMapIf([toString(tenant)], [calls], hit) AS tenants, sumMapIf([toString(tool)], [calls], hit) AS tools,
        ifNull({{rate "hit"}}, 0) AS share, sumIf(calls, hit AND sure) / sumIf(calls, hit) AS sure_share,
        sumIf(calls, hit AND category = 'quota_exhausted') > sumIf(calls, hit) / 2 AS quota,
        -- The first bucket holds calls from before the incident.
        uniqExactIf(tenant, {{template "is_named"}} AND hit) AS tenants_refused,
        uniqExactIf(tenant, {{template "is_named"}} AND (hit OR time > began)) AS tenants_calling
    FROM (
        SELECT server, {{.Apart}} AS apart, {{template "who" .}} AS who, time, tenant, tool, category, disposition, sure, calls, rated, {{.Args.hit}} AS hit
        FROM calls(since = {{.Earliest}}, until = {{.Now}}, step = 5)
        WHERE {{template "those_servers" .}} AND in_scope AND {{.Included}}) AS recent
    JOIN onsets USING (server, apart, who)
    WHERE time >= began
    GROUP BY server, apart, who, fellows, credential, known, usual, by_count, began, refusals) AS incidents USING (server, apart, who)
