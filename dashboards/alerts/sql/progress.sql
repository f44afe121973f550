-- Gives: source, behind
--
-- How many seconds each source's data is behind the clock. A source that is late cannot be told from
-- one that has nothing to say, so after a while its silence is taken at face value.
SELECT toString(source) AS source, toFloat64(least(greatest({{.Now}} - toInt64(max(last_seen)), 0), {{.Lateness}})) AS behind
FROM sources(since = {{.Earliest}}, until = {{.Now}}, step = 5)
GROUP BY source
