-- A streak is the failures that began after a server's last success ended. It is looked for in a whole
-- week, so that it ends with a success and not because callers gave up.

-- A failed tool call waits for a tool call that works: a revoked key still lists its tools.
-- A failure to connect waits for any success. A 405 or a probe is followed by nothing, rightly.
{{define "streak.columns"}}
        server, {{.Apart}} AS apart, category = 'ok' AS worked, method = 'tools/call' AS is_call,
        {{if .Args.payment}}
        -- A failures-only source never ends a streak, so its refusals count for an hour.
        {{.Args.hit}} AND (rated > 0 OR time >= {{.Ago 3600}})
        {{else}}
        ({{.Args.hit}} OR category = 'handshake' AND status != 405) AND rated > 0
            AND method IN ('tools/call', '', 'initialize', 'server/discover', 'tools/list')
        {{end}}
        AS failed
{{end}}

-- The last bucket with any calls, which in a quiet installation may be days ago.
{{define "streak.newest"}}assumeNotNull(ifNull((SELECT maxOrNull(toInt64(bucket)) FROM commits WHERE grain = 5 AND bucket BETWEEN {{.Ago 604800}} AND {{.Now}}), {{.Now}})){{end}}
