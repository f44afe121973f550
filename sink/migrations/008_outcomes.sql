-- retry_key is the same for calls that can be each other's retries, and zero where none can be found.
-- doubt says why the outcome may not be told, and event_source and awaits what the source has yet to prove.
-- attempt names a failure within its bucket, by all that its outcome depends on.
{{alter "failure_versions" `ADD COLUMN IF NOT EXISTS retry_key UInt64, ADD COLUMN IF NOT EXISTS arguments UInt32,
    ADD COLUMN IF NOT EXISTS doubt LowCardinality(String), ADD COLUMN IF NOT EXISTS event_source LowCardinality(String),
    ADD COLUMN IF NOT EXISTS awaits LowCardinality(String)`}}
{{alter "failure_versions" `ADD COLUMN IF NOT EXISTS attempt UInt64 ALIAS
    cityHash64(offset, duration, retry_key, arguments, ifNull(retry_after_seconds, 0), source, category, disposition, owner, doubt)`}}

-- What became of each failure that has a retry_key. A version is committed under grain 1.
CREATE TABLE IF NOT EXISTS {{local "outcome_versions"}} (
    bucket            DateTime('UTC'),
    version           UInt64,
    attempt           UInt64 CODEC(NONE),
    -- The outcome or, for an unjudged failure, the reason.
    state             LowCardinality(String) CODEC(ZSTD(1)),
    retries           UInt32 CODEC(ZSTD(1)),
    -- Lengths of time are in microseconds from the failure's end.
    recovery          UInt64 CODEC(T64, LZ4),
    retry             LowCardinality(String) CODEC(ZSTD(1)),
    retry_arguments   LowCardinality(String) CODEC(ZSTD(1)),
    retry_gap         UInt32 CODEC(T64, LZ4),
    is_retry          Bool CODEC(ZSTD(1)),
    wasted            LowCardinality(String) CODEC(ZSTD(1)),
    -- The first success that could be its retry, so that no bucket is searched twice. Plus one; zero means none.
    success_gap       UInt32 CODEC(T64, LZ4),
    success_arguments UInt32 CODEC(ZSTD(1)),
    success_blind     Bool CODEC(ZSTD(1))
) ENGINE = {{engine "MergeTree"}}
PARTITION BY toYYYYMMDD(bucket)
ORDER BY (bucket, version)
SETTINGS {{settings}};

{{distribute "outcome_versions" "intHash32(toUInt32(bucket))"}}
