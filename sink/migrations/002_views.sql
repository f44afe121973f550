-- What readers use. Each view takes a range, since <= time < until, widened to whole
-- buckets. docs/sql.md describes the columns.

-- The periods that cover a range, each at its highest version. Hours stand in for
-- their buckets where they fit inside the range and the reader's step, or where
-- their buckets are gone. A step of 0 asks for totals.
--
-- A query looks at a table's parts an instant before it reads the commits, so it
-- passes over the very newest: their rows might not have been among those parts.
CREATE OR REPLACE VIEW {{db}}.periods AS
WITH
    toDateTime({since:DateTime}, 'UTC') AS since,
    toDateTime({until:DateTime}, 'UTC') AS until,
    committed <= now64(3) - INTERVAL 100 MILLISECOND AS readable,
    grain = 3600 AND readable AND bucket >= since AND bucket < until AND (
        {step:UInt32} % 3600 = 0 AND bucket + 3600 <= until
        OR bucket < (SELECT max(sealed_before) FROM {{db}}.seals)) AS usable_hour
SELECT grain, bucket, max(version) AS version
FROM {{db}}.commits
WHERE usable_hour OR grain = 5 AND readable AND bucket + 5 > since AND bucket < until
    AND toStartOfHour(bucket) GLOBAL NOT IN (SELECT bucket FROM {{db}}.commits WHERE usable_hour)
GROUP BY grain, bucket;

CREATE OR REPLACE VIEW {{db}}.calls AS
WITH (SELECT (groupArray(source), groupArray(toUInt32(first))) FROM (SELECT source, min(since) AS first FROM {{db}}.complete_sources GROUP BY source)) AS complete
SELECT
    bucket AS time, source, emitter, environment, gateway, server, method, tool, tenant, client, credential,
    category, disposition, owner, basis, status, blind,
    method = 'tools/call' OR method = '' AND category != 'ok' AS in_scope,
    calls, seen,
    -- A source of events joins the rates a day before its first success, so that
    -- the order in which its first events happened to come changes nothing.
    if(toUInt32(bucket) + 86400 >= transform(event_source, complete.1, complete.2, toUInt32(4294967295)), calls, v.rated) AS rated,
    arrayMap(bin -> exp2((bin + 0.5) / 4 - 4), latency_bins) AS latency_ms, latency_calls
FROM {{db}}.call_versions AS v
WHERE (grain, bucket, version) GLOBAL IN (
    SELECT grain, bucket, version FROM {{db}}.periods(since = {since:DateTime}, until = {until:DateTime}, step = {step:UInt32}));

CREATE OR REPLACE VIEW {{db}}.sources AS
SELECT
    bucket AS time, source, emitter, signal, environment,
    rating = 'failures_only' OR rating = 'unproven' AND source GLOBAL NOT IN (SELECT source FROM {{db}}.complete_sources) AS failures_only,
    last_seen, seen, weight, uncounted, failures, no_evidence, unmatched, blind,
    no_server, no_tool, no_tenant, no_client, no_caller
FROM {{db}}.source_versions
WHERE (grain, bucket, version) GLOBAL IN (
    SELECT grain, bucket, version FROM {{db}}.periods(since = {since:DateTime}, until = {until:DateTime}, step = {step:UInt32}));

CREATE OR REPLACE VIEW {{db}}.failures AS
SELECT
    fromUnixTimestamp64Micro(toInt64(toUInt32(bucket)) * 1000000 + offset, 'UTC') AS time,
    if(duration = 0, NULL, (duration - 1) / 1000) AS duration_ms,
    source, emitter, environment, gateway, server, method, tool, tenant, client, credential, caller,
    method IN ('tools/call', '') AS in_scope,
    weight, category, disposition, action, owner, basis, dialect, status, rpc_code, retry_after_seconds,
    message, template, fingerprint, hint, request_id, required_scope, required_addon, fields, idempotent_replay,
    if(empty(v.trace_id), '', lower(hex(v.trace_id))) AS trace_id,
    if(span = 0, '', leftPad(lower(hex(span)), 16, '0')) AS span_id
FROM {{db}}.failure_versions AS v
WHERE (bucket, version) GLOBAL IN (
    SELECT bucket, version FROM {{db}}.periods(since = {since:DateTime}, until = {until:DateTime}, step = 1) WHERE grain = 5);
