-- One row for each time that an alert fired. It is written again while it fires, and when it ends.
CREATE TABLE IF NOT EXISTS {{local "alert_history"}} (
    started     DateTime('UTC'),
    name        LowCardinality(String),
    server      String,
    tenant      String,
    source      String,
    severity    LowCardinality(String),
    -- When it ended or, while it fires, when it was last found firing.
    until       DateTime('UTC'),
    firing      Bool,
    summary     String CODEC(ZSTD(1)),
    description String CODEC(ZSTD(1)),
    written     DateTime64(3, 'UTC') DEFAULT now64(3)
) ENGINE = {{engine "ReplacingMergeTree" "written"}}
ORDER BY (started, name, server, tenant, source)
TTL toDateTime(written) + INTERVAL 400 DAY
SETTINGS {{settings}};

{{distribute "alert_history" "toUInt32(started)"}}
