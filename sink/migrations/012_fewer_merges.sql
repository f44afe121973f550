-- Merging a row costs as much as inserting it. Observations are only read by bucket, where more parts do little harm.
ALTER TABLE {{local "observations"}} MODIFY SETTING min_parts_to_merge_at_once = 32;
