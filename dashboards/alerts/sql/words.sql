-- Pieces of the alerts' text. Each takes an expression.

{{define "count"}}toString(toUInt64(round({{.}}))){{end}}

{{define "percent"}}concat(toString(round(100 * {{.}}, 1)), '%'){{end}}

{{define "time"}}formatDateTime(toDateTime({{.}}, 'UTC'), '%F %R UTC'){{end}}

-- The first three names of a sumMap, by their sums.
{{define "top"}}arrayStringConcat(arrayMap(
        top -> concat(if(top.1 = '', '(not named)', top.1), ' (', {{template "count" "top.2"}}, ')'),
        arraySlice(arraySort(top -> -top.2, arrayZip({{.}}.1, {{.}}.2)), 1, 3)), ', ')
        || if(length({{.}}.1) > 3, concat(' and ', toString(length({{.}}.1) - 3), ' more'), ''){{end}}

{{define "subject"}}concat(if(server = '', 'an unnamed server', server), if(apart = '', '', concat(' for tenant ', apart))){{end}}
