-- The queue's messages that a worker has dealt with. One that was acknowledged to its sender,
-- and is neither queued nor here, is lost. They are kept a day longer than the queue's claims.
CREATE TABLE IF NOT EXISTS {{local "receipts"}} (
    -- When it was published, in Unix nanoseconds, with the last digits random.
    id     UInt64 CODEC(Delta, LZ4),
    stored DateTime('UTC') DEFAULT now() CODEC(Delta, LZ4)
) ENGINE = {{engine "MergeTree"}}
PARTITION BY toYYYYMMDD(stored)
ORDER BY id
TTL stored + INTERVAL 8 DAY
SETTINGS {{settings}}, ttl_only_drop_parts = 1, min_parts_to_merge_at_once = 10;

-- Data that is gone. The same loss always gets the same id.
CREATE TABLE IF NOT EXISTS {{local "losses"}} (
    id      UInt64,
    noticed DateTime('UTC') DEFAULT now(),
    since   DateTime('UTC'),
    until   DateTime('UTC'),
    -- Spans, events and log records, or zero if their number is not known.
    records UInt64,
    cause   String,
    -- Whether it could be worked out again, so that nothing is missing after all.
    rebuilt Bool
) ENGINE = {{engine "ReplacingMergeTree"}}
ORDER BY id
SETTINGS {{settings}};

-- Periods that fail to settle while others do. Each further try writes the row again.
CREATE TABLE IF NOT EXISTS {{local "set_aside"}} (
    grain  UInt16,
    bucket DateTime('UTC'),
    tried  DateTime64(3, 'UTC') DEFAULT now64(3),
    cause  String
) ENGINE = {{engine "ReplacingMergeTree" "tried"}}
ORDER BY (grain, bucket)
TTL toDateTime(tried) + INTERVAL 1 DAY
SETTINGS {{settings}};

-- Copies of the settings that the queue holds for the whole installation, so that they outlast either store.
CREATE TABLE IF NOT EXISTS {{local "settings_copies"}} (
    written  DateTime64(6, 'UTC') DEFAULT now64(6),
    settings String
) ENGINE = {{engine "ReplacingMergeTree" "written"}}
ORDER BY tuple()
SETTINGS {{settings}};

{{distribute "receipts" "id"}}
{{distribute "losses" "id"}}
{{distribute "set_aside" "toUInt32(bucket)"}}
{{distribute "settings_copies" "0"}}
