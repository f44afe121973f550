-- Statements end with a semicolon at the end of a line, and must be safe to run twice.

-- One row a span, event or log record. Duplicates may linger; settling ignores them.
CREATE TABLE IF NOT EXISTS {{local "observations"}} (
    bucket   DateTime('UTC') CODEC(ZSTD(1)),
    trace    UInt64 CODEC(NONE),
    span     UInt64,
    origin   UInt64,
    parent   UInt64,
    -- Microseconds after the bucket's start.
    offset   UInt32 CODEC(T64, LZ4),
    -- Microseconds, plus one. Zero means that no duration was stated.
    duration UInt64 CODEC(T64, LZ4),
    labels   LowCardinality(String) CODEC(ZSTD(1)),
    caller   String CODEC(ZSTD(1)),
    -- Redacted evidence as protobuf. Empty for a success.
    failure  String CODEC(ZSTD(1))
) ENGINE = {{engine "ReplacingMergeTree"}}
PARTITION BY toYYYYMMDD(bucket)
ORDER BY (bucket, trace, span, origin)
PRIMARY KEY bucket
SETTINGS {{settings}}, min_parts_to_merge_at_once = 10;

-- Where the observations went that came with an id but no time.
CREATE TABLE IF NOT EXISTS {{local "untimed"}} (
    trace      UInt64,
    bucket     DateTime('UTC'),
    names_span Bool
) ENGINE = {{engine "ReplacingMergeTree"}}
PARTITION BY toYYYYMMDD(bucket)
ORDER BY (trace, bucket, names_span)
SETTINGS {{settings}}, index_granularity = 1024;

-- Work for the settler. A mark is written with pending = 1 and cleared with -1;
-- merges drop the pair. grain is a period's length in seconds: 5 or 3600.
CREATE TABLE IF NOT EXISTS {{local "marks"}} (
    grain     UInt16,
    bucket    DateTime('UTC'),
    name      UInt64,
    -- What the marked rows add to the bucket, as in commits.
    cost      UInt64,
    reach     DateTime('UTC'),
    has_lines Bool,
    pending   Int32
) ENGINE = {{engine "SummingMergeTree" "pending"}}
ORDER BY (grain, bucket, name, cost, reach, has_lines)
SETTINGS {{settings}};

-- A version of a period exists for readers once it has a row here.
CREATE TABLE IF NOT EXISTS {{local "commits"}} (
    grain     UInt16,
    bucket    DateTime('UTC') CODEC(Delta, LZ4),
    version   UInt64,
    committed DateTime64(3, 'UTC') DEFAULT now64(3),
    -- The effort of settling it again, in successful observations.
    cost      UInt64,
    -- When its last span ends, which is how far its children can be.
    reach     DateTime('UTC') CODEC(Delta, LZ4),
    -- Whether it holds log lines or events that name no span.
    has_lines Bool
) ENGINE = {{engine "MergeTree"}}
PARTITION BY (grain, if(grain = 3600, toYYYYMM(bucket), toYYYYMMDD(bucket)))
ORDER BY (grain, bucket, version)
SETTINGS {{settings}};

CREATE TABLE IF NOT EXISTS {{local "call_versions"}} (
    grain          UInt16,
    bucket         DateTime('UTC'),
    version        UInt64,
    source         LowCardinality(String),
    emitter        LowCardinality(String),
    environment    LowCardinality(String),
    gateway        LowCardinality(String),
    server         LowCardinality(String),
    method         LowCardinality(String),
    tool           LowCardinality(String),
    tenant         LowCardinality(String),
    client         LowCardinality(String),
    credential     LowCardinality(String),
    category       LowCardinality(String),
    disposition    LowCardinality(String),
    owner          LowCardinality(String),
    basis          LowCardinality(String),
    status         UInt16,
    blind          Bool,
    event_source   LowCardinality(String),
    calls          Float64,
    seen           UInt64,
    rated          Float64,
    latency_bins   Array(UInt8) CODEC(ZSTD(1)),
    latency_calls  Array(Float32) CODEC(ZSTD(1))
) ENGINE = {{engine "MergeTree"}}
PARTITION BY (grain, if(grain = 3600, toYYYYMM(bucket), toYYYYMMDD(bucket)))
ORDER BY (grain, bucket, version, category, server, tool)
PRIMARY KEY (grain, bucket, version)
SETTINGS {{settings}};

CREATE TABLE IF NOT EXISTS {{local "source_versions"}} (
    grain        UInt16,
    bucket       DateTime('UTC'),
    version      UInt64,
    source       LowCardinality(String),
    emitter      LowCardinality(String),
    signal       LowCardinality(String),
    environment  LowCardinality(String),
    rating       LowCardinality(String),
    last_seen    DateTime('UTC'),
    seen         UInt64,
    weight       Float64,
    uncounted    UInt64,
    failures     UInt64,
    no_evidence  UInt64,
    unmatched    UInt64,
    blind        UInt64,
    no_server    UInt64,
    no_tool      UInt64,
    no_tenant    UInt64,
    no_client    UInt64,
    no_caller    UInt64
) ENGINE = {{engine "MergeTree"}}
PARTITION BY (grain, if(grain = 3600, toYYYYMM(bucket), toYYYYMMDD(bucket)))
ORDER BY (grain, bucket, version)
SETTINGS {{settings}};

CREATE TABLE IF NOT EXISTS {{local "failure_versions"}} (
    bucket              DateTime('UTC'),
    version             UInt64,
    offset              UInt32 CODEC(T64, LZ4),
    duration            UInt64 CODEC(T64, LZ4),
    source              LowCardinality(String),
    emitter             LowCardinality(String),
    environment         LowCardinality(String),
    gateway             LowCardinality(String),
    server              LowCardinality(String),
    method              LowCardinality(String),
    tool                LowCardinality(String),
    tenant              LowCardinality(String),
    client              LowCardinality(String),
    credential          LowCardinality(String),
    caller              String CODEC(ZSTD(1)),
    weight              Float64,
    category            LowCardinality(String),
    disposition         LowCardinality(String),
    action              LowCardinality(String),
    owner               LowCardinality(String),
    basis               LowCardinality(String),
    guessed             Bool,
    dialect             LowCardinality(String),
    status              UInt16,
    rpc_code            Nullable(Int64),
    retry_after_seconds Nullable(Float64),
    message             String CODEC(ZSTD(1)),
    template            LowCardinality(String),
    fingerprint         LowCardinality(String),
    hint                LowCardinality(String),
    request_id          String CODEC(ZSTD(1)),
    required_scope      LowCardinality(String),
    required_addon      LowCardinality(String),
    fields              String CODEC(ZSTD(1)),
    idempotent_replay   Bool,
    trace_id            FixedString(16),
    span                UInt64
) ENGINE = {{engine "MergeTree"}}
PARTITION BY toYYYYMMDD(bucket)
ORDER BY (bucket, version)
SETTINGS {{settings}}, min_parts_to_merge_at_once = 10;

-- Sources of events that have reported a success, and when they first did.
CREATE TABLE IF NOT EXISTS {{local "complete_sources"}} (
    source String,
    since  SimpleAggregateFunction(min, DateTime('UTC'))
) ENGINE = {{engine "AggregatingMergeTree"}}
ORDER BY source
SETTINGS {{settings}};

-- Detail before the latest of these times is gone, and its counts are final.
CREATE TABLE IF NOT EXISTS {{local "seals"}} (
    sealed_before DateTime('UTC')
) ENGINE = {{engine "ReplacingMergeTree"}}
ORDER BY sealed_before
SETTINGS {{settings}};

{{distribute "observations" "trace"}}
{{distribute "untimed" "trace"}}
{{distribute "marks" "name"}}
{{distribute "commits" "intHash32(toUInt32(bucket))"}}
{{distribute "call_versions" "intHash32(toUInt32(bucket))"}}
{{distribute "source_versions" "intHash32(toUInt32(bucket))"}}
{{distribute "failure_versions" "intHash32(toUInt32(bucket))"}}
{{distribute "complete_sources" "cityHash64(source)"}}
{{distribute "seals" "toUInt32(sealed_before)"}}
