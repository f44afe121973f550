-- What people, or their language model, said of a problem. Rows are only added, and
-- the latest for a problem and kind of author holds. name is unique to a row.
CREATE TABLE IF NOT EXISTS {{local "corrections"}} (
    name        UInt64,
    time        DateTime64(6, 'UTC') DEFAULT now64(6),
    problem     String,
    server      String,
    by_model    Bool,
    author      String,
    undone      Bool,
    category    String,
    disposition String,
    owner       String,
    hint        String,
    note        String
) ENGINE = {{engine "MergeTree"}}
ORDER BY (problem, time)
SETTINGS {{settings}};

-- One failure of each corrected problem, by which it is found again if a release changes its
-- template. It stands apart so that erasing its tenant or caller leaves the correction.
CREATE TABLE IF NOT EXISTS {{local "correction_examples"}} (
    problem String,
    tool    String,
    method  String,
    tenant  String,
    caller  String,
    -- As in observations.
    failure String
) ENGINE = {{engine "ReplacingMergeTree"}}
ORDER BY problem
SETTINGS {{settings}};

-- The user's rules, as JSON. Every settler goes by the latest row.
CREATE TABLE IF NOT EXISTS {{local "rule_sets"}} (
    name     UInt64,
    time     DateTime64(6, 'UTC') DEFAULT now64(6),
    -- When their file was last changed.
    modified DateTime64(6, 'UTC'),
    rules    String,
    -- Whether stored failures are to follow.
    resettle Bool
) ENGINE = {{engine "MergeTree"}}
ORDER BY time
SETTINGS {{settings}};

-- The names of the corrections and rule sets whose buckets have been marked.
CREATE TABLE IF NOT EXISTS {{local "marked_changes"}} (
    name UInt64
) ENGINE = {{engine "ReplacingMergeTree"}}
ORDER BY name
SETTINGS {{settings}};

{{distribute "corrections" "cityHash64(problem)"}}
{{distribute "correction_examples" "cityHash64(problem)"}}
{{distribute "rule_sets" "name"}}
{{distribute "marked_changes" "name"}}

-- person or model, where a correction changed the verdict.
{{alter "failure_versions" "ADD COLUMN IF NOT EXISTS corrected_by LowCardinality(String)"}}

-- What the reviewer asked, and what came of it. An answer has a row for each of its examples.
CREATE TABLE IF NOT EXISTS {{local "reviews"}} (
    time        DateTime64(6, 'UTC') DEFAULT now64(6),
    -- asked, answered, unusable or failed.
    event       LowCardinality(String),
    model       LowCardinality(String),
    problem     String,
    fingerprint String,
    category    String,
    -- An answer's reason, or what went wrong.
    text        String,
    tenant      String,
    caller      String
) ENGINE = {{engine "MergeTree"}}
ORDER BY time
SETTINGS {{settings}};

{{distribute "reviews" "cityHash64(fingerprint)"}}
