-- Gives: server, apart, seconds, age, known, usual, too_high, too_many, by_count, server_spikes, spiking, still_spiking, own_limits
--
-- Each server with a spike, and the window in which to compare its tenants: its own worst, if it has one.
-- The lists are of those that have a spike, where an empty name stands for the server.
SELECT *, toBool(who = '') AS server_spikes,
    groupArray(who) OVER whole_server AS spiking, groupArrayIf(who, current) OVER whole_server AS still_spiking,
    groupArray([usual, too_high]) OVER whole_server AS own_limits
FROM confirmed
WINDOW whole_server AS (PARTITION BY server, apart)
ORDER BY who
LIMIT 1 BY server, apart
