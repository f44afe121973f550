-- Merging a row costs as much as inserting it, and by default a row that comes in a small insert is merged a dozen times or more.
-- These let more parts gather first: up to fifty for the large tables, and fewer for the counts, which alerts read all the time.
ALTER TABLE {{local "observations"}} MODIFY SETTING merge_selector_base = 50;
ALTER TABLE {{local "failure_versions"}} MODIFY SETTING merge_selector_base = 50;
ALTER TABLE {{local "call_versions"}} MODIFY SETTING merge_selector_base = 16;
