-- What the steps of a spike share. Their rows are about a server, or with who about one of its tenants.
-- apart names a tenant with thresholds of its own, which is treated as a server by itself.

-- The sums that a window is judged by. Refusals from a failures-only source are unrated.
{{define "spike.sums"}}
    sumIf(rated, {{.Args.hit}}) AS refused, {{ratedCalls}} AS total,
    toFloat64(sumIf(seen, {{.Args.hit}} AND rated > 0)) AS refused_seen, toFloat64(sumIf(seen, {{.Args.hit}} AND rated = 0)) AS unrated_seen
{{end}}

-- The same sums as arrays, and where they come from. An array has a slot for each five seconds in
-- which calls ended, from the age of 540 s to that of -90 s.
{{define "spike.slots"}}
    sumResample(0, 126, 1)(rated * hit, slot) AS slot_refused, sumResample(0, 126, 1)(rated * in_rates, slot) AS slot_total,
    sumResample(0, 126, 1)(seen * (hit AND rated > 0), slot) AS slot_seen, sumResample(0, 126, 1)(seen * (hit AND rated = 0), slot) AS slot_unrated
    FROM (SELECT *, toUInt32((540 - age) / 5) AS slot FROM {{template "ended" .}})
{{end}}

-- The highest share that counts as normal, where too_high is the lowest that counts as a spike.
{{define "spike.normal"}}(too_high / ({{.Setting "spike_factor"}} * (1 - too_high) + too_high)){{end}}

-- How unlikely it is that a normal share gave these refusals by chance: Poisson's log-likelihood ratio.
{{define "spike.evidence"}}if(refused > normal * total, refused_seen * (log(refused / total / normal) - 1 + normal * total / refused), 0){{end}}

-- Evidence of 16 leaves one chance in 10^8. Without a baseline, normal is a generous guess and 10 will do.
-- A server may have thousands of tenants, so one of them takes more.
{{define "spike.by_share"}}(refused_seen >= {{.Setting "spike_floor"}} - 0.001 AND refused >= too_high * total
    AND evidence >= multiIf(who != '', 22, known, 16, 10)){{end}}

{{define "spike.count_floor"}}({{.Setting "spike_floor"}} * if(who = '', 1, 2) - 0.001){{end}}
