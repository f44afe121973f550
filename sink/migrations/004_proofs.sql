-- What a reporter has shown that it can tell. The claim is 'successes' for a source on
-- one day, or 'tool errors' for a voice (see observation.Labels), which has no day.
CREATE TABLE IF NOT EXISTS {{local "proofs"}} (
    claim   LowCardinality(String),
    subject String,
    day     DateTime('UTC')
) ENGINE = {{engine "ReplacingMergeTree"}}
ORDER BY (claim, subject, day)
SETTINGS {{settings}};

{{distribute "proofs" "cityHash64(subject)"}}

-- Earlier releases kept only a source's first success, in complete_sources. The counts have the others.
INSERT INTO {{local "proofs"}} (claim, subject, day)
SELECT 'successes', source, toStartOfDay(since) FROM {{local "complete_sources"}}
UNION DISTINCT
SELECT DISTINCT 'successes', toString(event_source), toStartOfDay(bucket) FROM {{local "call_versions"}} WHERE event_source != '' AND category = 'ok';

-- The voices of which one must show a tool error before these successes are believed, between tabs.
{{alter "call_versions" "ADD COLUMN IF NOT EXISTS awaits LowCardinality(String)"}}
{{alter "source_versions" "ADD COLUMN IF NOT EXISTS awaits LowCardinality(String)"}}

-- Records that looked like tool calls and were not counted, the names of their keys, and a profile to start from.
{{alter "source_versions" "ADD COLUMN IF NOT EXISTS unread UInt64, ADD COLUMN IF NOT EXISTS unread_keys LowCardinality(String), ADD COLUMN IF NOT EXISTS unread_profile LowCardinality(String)"}}
