-- Gives: source, behind, earliest
--
-- How many seconds each source's data is behind the clock. A source that is late cannot be told from
-- one that has nothing to say, so after a while its silence is taken at face value.
-- earliest is the first bucket with a call that may have ended in the last Args.recent seconds. Most calls
-- are short, so that spares reading the rest. A bucket's last end is only known up to the longest call.
SELECT source, behind, max(behind) OVER () + {{.Args.recent}} AS oldest,
    arrayMin((start, length) -> if(length >= {{.LongestCall}} OR start + 1.1 * length + 10 >= {{.Now}} - oldest, start, {{.Now}}), starts, lengths) AS earliest
FROM (
    SELECT toString(source) AS source, toFloat64(least(greatest({{.Now}} - toInt64(max(last_seen)), 0), {{.Lateness}})) AS behind,
        groupArray(toInt64(time)) AS starts, groupArray(toInt64(last_seen) - toInt64(time)) AS lengths
    FROM sources(since = {{.Earliest}}, until = {{.Now}}, step = 5)
    GROUP BY source)
