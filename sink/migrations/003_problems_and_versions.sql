-- A keyed hash of the call's arguments, or zero where they are not known.
{{alter "observations" "ADD COLUMN IF NOT EXISTS arguments UInt32"}}
-- Earlier rows have their tenant among the labels.
{{alter "observations" "ADD COLUMN IF NOT EXISTS tenant String CODEC(ZSTD(1))"}}

-- Earlier verdicts have no confidence, and so are not sure.
{{alter "call_versions" "ADD COLUMN IF NOT EXISTS sure Bool"}}
{{alter "failure_versions" "ADD COLUMN IF NOT EXISTS confidence Nullable(Float32), ADD COLUMN IF NOT EXISTS runner_up LowCardinality(String)"}}

-- Earlier fingerprints held the category. The default gives their rows the id that
-- observation.ProblemID gives the same failure today, wherever its text was kept.
{{alter "failure_versions" `ADD COLUMN IF NOT EXISTS problem LowCardinality(String) DEFAULT
    leftPad(lower(hex(xxHash64(concat(server, '\0', if(template = '', fingerprint,
        leftPad(lower(hex(xxHash64(concat(template, '\0', toString(status))))), 16, '0')))))), 16, '0')`}}
-- Worked out while reading, that default is wrong in a query that filters by server (ClickHouse 26.7).
ALTER TABLE {{local "failure_versions"}} MATERIALIZE COLUMN problem SETTINGS mutations_sync = 1;

{{alter "call_versions" "ADD COLUMN IF NOT EXISTS server_version LowCardinality(String)"}}
{{alter "failure_versions" "ADD COLUMN IF NOT EXISTS server_version LowCardinality(String)"}}
