-- Lets a search pass over the failures that lack an id. internal/query/terms.go repeats the expression.
-- Failures that were stored before have no index, and are only slower to find.
ALTER TABLE {{local "failure_versions"}} ADD INDEX IF NOT EXISTS ids [request_id, caller, hex(trace_id)] TYPE bloom_filter(0.001) GRANULARITY 1;
