-- What readers use, made anew at each start. Each view takes a range, since <= time < until, widened to whole
-- buckets. docs/sql.md describes the columns.

-- A query looks at a table's parts an instant before it reads the commits, so it
-- passes over the very newest: their rows might not have been among those parts.
{{define "readable"}}committed <= now64(3) - INTERVAL {{readDelay}} MILLISECOND{{end}}

-- The periods that cover a range, each at its highest version. Hours stand in for
-- their buckets from the first that starts in the range until hours_end: as far as
-- they are rolled up and fit the range and the reader's step (0 asks for totals), or
-- else as far as their buckets are gone. An hour that never had a bucket has no rows either,
-- so only the range's own are looked at. As a view, this would double a query's time.
{{define "periods"}}(
    WITH
        (SELECT (toInt64(maxIf(bucket, grain = 3600)) + 3600, toInt64(ifNull(minOrNullIf(toUInt32(bucket), grain = 5), 4294967295)))
            FROM {{db}}.commits WHERE {{template "readable"}}
                AND (grain = 3600 OR grain = 5 AND bucket >= {since:DateTime} AND bucket < toInt64({until:DateTime}) + 3600)) AS stored,
        toInt64({since:DateTime}) AS since,
        toInt64({until:DateTime}) AS until,
        intDiv(since + 3599, 3600) * 3600 AS hours_start,
        intDiv(greatest(stored.2, if({step:UInt32} % 3600 = 0, least(stored.1, until), 0)), 3600) * 3600 AS hours_end
    SELECT grain, bucket, max(version) FROM {{db}}.commits
    WHERE {{template "readable"}} AND bucket > since - 5 AND bucket < until
        AND (grain = 3600 AND bucket >= hours_start AND bucket < hours_end OR grain = 5 AND (bucket < hours_start OR bucket >= hours_end))
    GROUP BY grain, bucket){{end}}

-- A source that may leave out its successes is in the rates on the day of one, and on the days on either side.
CREATE OR REPLACE VIEW {{db}}.rated_days AS
SELECT subject AS source, toDate(day) + arrayJoin([-1, 0, 1]) AS date FROM {{db}}.proofs WHERE claim = 'successes';
{{define "is complete"}}(event_source != '' AND (event_source, toDate(bucket)) GLOBAL IN {{db}}.rated_days){{end}}

-- Whether successes still await a sign that a tool error would have shown.
{{define "unproven"}}(awaits != '' AND NOT arrayExists(voice -> voice GLOBAL IN (SELECT subject FROM {{db}}.proofs WHERE claim = 'tool errors'), splitByChar('\t', awaits))){{end}}

CREATE OR REPLACE VIEW {{db}}.calls AS
SELECT
    bucket AS time, source, emitter, {{dimensions}},
    category, disposition, owner, basis, sure, status, (v.blind OR {{template "unproven"}})::Bool AS blind,
    method = 'tools/call' OR method = '' AND category != 'ok' AS in_scope,
    calls, seen,
    if({{template "is complete"}}, calls, v.rated) AS rated,
    arrayMap(bin -> exp2((bin + 0.5) / 4 - 4), latency_bins) AS latency_ms, latency_calls
FROM {{db}}.call_versions AS v
WHERE (grain, bucket, v.version) {{in}} {{template "periods"}};

CREATE OR REPLACE VIEW {{db}}.sources AS
SELECT
    bucket AS time, source, emitter, signal, environment,
    rating = 'failures_only' OR rating = 'unproven' AND (source, toDate(bucket)) GLOBAL NOT IN {{db}}.rated_days AS failures_only,
    last_seen, seen, weight, uncounted, failures, no_evidence, unmatched, if(awaits = '' OR {{template "unproven"}}, v.blind, 0) AS blind,
    no_server, no_tool, no_tenant, no_client, no_caller, unread, unread_keys, unread_profile
FROM {{db}}.source_versions AS v
WHERE (grain, bucket, version) {{in}} {{template "periods"}};

{{define "failure columns"}}
    fromUnixTimestamp64Micro(toInt64(toUInt32(bucket)) * 1000000 + offset, 'UTC') AS time, bucket,
    if(duration = 0, NULL, (duration - 1) / 1000) AS duration_ms,
    source, emitter, {{dimensions}}, caller,
    method IN ('tools/call', '') AS in_scope,
    weight, category, disposition, action, owner, basis, guessed,
    round(toFloat64(v.confidence), 4) AS confidence, ifNull(v.confidence >= toFloat32({{sureFrom}}), 0)::Bool AS sure, runner_up, corrected_by, dialect, status, rpc_code, retry_after_seconds,
    message, template, fingerprint, problem, hint, request_id, required_scope, required_addon, fields, idempotent_replay,
    if(empty(v.trace_id), '', lower(hex(v.trace_id))) AS trace_id,
    if(span = 0, '', leftPad(lower(hex(span)), 16, '0')) AS span_id
{{end}}

-- The range's buckets, each at its highest version of a grain.
{{define "buckets"}}(
    SELECT bucket, max(version) FROM {{db}}.commits
    WHERE {{template "readable"}} AND grain = {{.}} AND bucket > toInt64({since:DateTime}) - 5 AND bucket < {until:DateTime}
    GROUP BY bucket){{end}}

CREATE OR REPLACE VIEW {{db}}.failures AS
SELECT {{template "failure columns"}}
FROM {{db}}.failure_versions AS v
WHERE (bucket, v.version) {{in}} {{template "buckets" 5}};

-- One number is quicker to join on than two.
{{define "attempt id"}}attempt + toUInt32(bucket) AS id{{end}}

-- Every failure but the benign is here, judged or not, so the outcomes add up to the failures.
CREATE OR REPLACE VIEW {{db}}.outcomes AS
WITH multiIf(unrated, 'failures_only', unproven AND o.state = 'recovered', 'blind',
    o.state != '', toString(o.state), doubt != '', toString(doubt), chain = 0, 'earlier_release', 'waiting') AS verdict
SELECT
    f.* EXCEPT (id, chain, arguments, doubt, unrated, unproven),
    if(verdict IN ('recovered', 'gave_up', 'not_retried'), verdict, 'unjudged') AS outcome,
    if(outcome = 'unjudged', verdict, '') AS reason,
    if(outcome = 'unjudged', NULL, o.retries) AS retries,
    if(outcome = 'recovered', o.recovery / 1e6, NULL) AS recovery_seconds,
    if(unrated OR unproven, '', toString(o.retry)) AS retry,
    if(retry = '', '', toString(o.retry_arguments)) AS retry_arguments,
    if(retry = '', NULL, o.retry_gap / 1e6) AS retry_seconds,
    o.is_retry AS is_retry, toString(o.wasted) AS wasted,
    cityHash64(chain, arguments, toStartOfTenMinutes(f.bucket)) AS episode
FROM (
    SELECT {{template "failure columns"}}, {{template "attempt id"}}, chain, arguments, doubt,
        event_source != '' AND NOT ({{template "is complete"}}) AS unrated, {{template "unproven"}} AS unproven
    FROM {{db}}.failure_versions AS v
    WHERE v.disposition != 'benign' AND (bucket, v.version) {{in}} {{template "buckets" 5}}) AS f
LEFT ANY JOIN (
    SELECT {{template "attempt id"}}, * EXCEPT (bucket, version, attempt) FROM {{db}}.outcome_versions WHERE (bucket, version) {{in}} {{template "buckets" 1}}) AS o
ON f.id = o.id;

-- The alerts that were firing at some time in the range.
CREATE OR REPLACE VIEW {{db}}.alerts AS
SELECT toString(h.name) AS name, toString(h.severity) AS severity, server, tenant, source,
    started, if(firing, NULL, h.until) AS ended, h.until AS last_seen, summary, description
FROM {{db}}.alert_history AS h FINAL
WHERE started < {until:DateTime} AND (firing OR h.until >= {since:DateTime});

-- Where the counts may be too low: data that was lost, and periods that are set aside because they fail to settle.
CREATE OR REPLACE VIEW {{db}}.gaps AS
SELECT 'lost' AS kind, min(l.noticed) AS noticed, min(l.since) AS since, max(l.until) AS until, max(l.records) AS records, any(l.cause) AS cause
FROM {{db}}.losses AS l WHERE NOT rebuilt GROUP BY id
UNION ALL
SELECT 'set_aside', toDateTime(max(at), 'UTC'), bucket, bucket + grain, toUInt64(0), argMaxIf(why, at, failed)
FROM (
    SELECT grain, bucket, tried AS at, cause AS why, true AS failed FROM {{db}}.set_aside
    WHERE (grain, bucket) GLOBAL IN (SELECT grain, bucket FROM {{db}}.marks GROUP BY grain, bucket, name HAVING sum(pending) > 0)
    UNION ALL
    SELECT grain, bucket, committed, '', false FROM {{db}}.commits WHERE (grain, bucket) GLOBAL IN (SELECT grain, bucket FROM {{db}}.set_aside))
GROUP BY grain, bucket HAVING argMax(failed, at);
