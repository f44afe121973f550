-- Pieces of the alerts' text. Most take an expression.

{{define "count"}}toString(toUInt64(round({{.}}))){{end}}

{{define "percent"}}concat(toString(round(100 * {{.}}, 1)), '%'){{end}}

{{define "time"}}formatDateTime(toDateTime({{.}}, 'UTC'), '%F %R UTC'){{end}}

-- The name with the largest sum in a sumMap.
{{define "first"}}{{.}}.1[indexOf({{.}}.2, arrayMax({{.}}.2))]{{end}}

-- The first three names of a sumMap, by their sums.
{{define "top"}}arrayStringConcat(arrayMap(
        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', {{template "count" "top.2"}}, ')'),
        arraySlice(arraySort(top -> -top.2, arrayZip({{.}}.1, {{.}}.2)), 1, 3)), ', ')
        || if(length({{.}}.1) > 3, concat(' and ', toString(length({{.}}.1) - 3), ' more'), ''){{end}}

{{define "server"}}if(server = '', 'an unnamed server', server){{end}}

{{define "subject"}}concat({{template "server"}}, if(apart = '', '', concat(' for tenant ', apart))){{end}}

-- The tenants of the sumMap tenants. This must end a description: the history leaves it out.
{{define "tenants"}}if(tenant != '' OR tenants.1 = [''], '', concat('{{tenantsHeading}}', {{template "top" "tenants"}}, '.')){{end}}

-- A row's cause, which says so if it is not sure.
{{define "cause"}}concat(if(sure OR category = 'unknown', '', 'likely '), category){{end}}

-- Over rows of failures: the commonest second guess, as a sentence, or nothing.
{{define "runner_up"}}if(countIf({{likely}} AND runner_up != '') = 0, '', concat(
        'What is likely ', topKIf(1)(concat(category, ' may instead be ', runner_up), {{likely}} AND runner_up != '')[1], '. ')){{end}}

-- A table of that sentence, for the servers in a step.
{{define "doubts"}}(
    SELECT server, {{.Apart}} AS apart, {{template "runner_up"}} AS doubt
    FROM failures(since = {{.Ago 1800}}, until = {{.Now}})
    WHERE {{template "those_servers" .}} AND {{.Args.hit}} AND {{.Included}}
    GROUP BY server, apart){{end}}
