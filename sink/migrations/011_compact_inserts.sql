-- An insert makes one file of data, however large it is. With files for each of fifty columns, syncing them held up every round.
ALTER TABLE {{local "failure_versions"}} MODIFY SETTING min_level_for_wide_part = 1;
