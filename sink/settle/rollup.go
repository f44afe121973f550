package settle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink"
)

// roundHours bounds how many hours one round rolls up.
const roundHours = 48

// rollUp rebuilds some of the marked hours from their buckets, and returns those hours' marks.
func (r *round) rollUp(ctx context.Context, marks []sink.Mark) ([]sink.Mark, error) {
	hours := distinct(marks, func(m sink.Mark) bucket { return m.Bucket })
	hours = hours[max(0, len(hours)-roundHours):]
	current := fmt.Sprintf(`grain = 5 AND (bucket, version) GLOBAL IN (
		SELECT bucket, max(version) FROM commits WHERE grain = 5 AND toStartOfHour(bucket) IN %s GROUP BY bucket)`, sink.List(hours))
	names, err := r.cappedNames(ctx, hours, current)
	if err != nil {
		return nil, err
	}
	const columns = "emitter, category, disposition, owner, basis, status, sure, blind, event_source, awaits"
	for _, statement := range []string{
		fmt.Sprintf(`
			INSERT INTO call_versions (bucket, %[1]s, %[2]s, grain, version, calls, seen, rated, latency_bins, latency_calls)
			SELECT toStartOfHour(bucket) AS hour, %[3]s, %[2]s, 3600, %[4]d, sum(calls), sum(seen), sum(rated),
				(sumMap(latency_bins, latency_calls) AS latency).1, latency.2
			FROM call_versions WHERE %[5]s GROUP BY ALL`,
			dimensionList(func(d dimension) string { return d.Column }), columns, names, r.version, current),
		fmt.Sprintf(`
			INSERT INTO source_versions (bucket, source, emitter, signal, environment, rating, awaits, unread_keys, unread_profile, grain, version,
				last_seen, seen, weight, uncounted, unread, failures, no_evidence, unmatched, blind, no_server, no_tool, no_tenant, no_client, no_caller)
			WITH (toStartOfHour(bucket), source) GLOBAL IN (
				SELECT toStartOfHour(bucket) AS h, source FROM source_versions WHERE %[2]s GROUP BY h, source
				ORDER BY sum(seen) > sum(failures) DESC, sum(seen + unread) DESC, source LIMIT %[3]d BY h) AS kept
			SELECT toStartOfHour(bucket), if(kept, source, '%[4]s'), emitter, signal, if(kept, environment, ''), rating,
				if(kept, awaits, ''), if(kept, unread_keys, ''), if(kept, unread_profile, ''), 3600, %[1]d,
				max(last_seen), sum(seen), sum(weight), sum(uncounted), sum(unread),
				sum(failures), sum(no_evidence), sum(unmatched), sum(blind), sum(no_server), sum(no_tool), sum(no_tenant), sum(no_client), sum(no_caller)
			FROM source_versions WHERE %[2]s GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9`, r.version, current, observation.Source.Cap, Other),
	} {
		if err := r.store.Conn.Exec(r.store.Pinned(ctx), statement); err != nil {
			return nil, err
		}
	}
	marks = slices.DeleteFunc(marks, func(m sink.Mark) bool { return m.Bucket < hours[0] })
	return marks, r.store.Commit(ctx, sink.GrainHour, r.version, hours, func(bucket) sink.Extent { return sink.Extent{} })
}

// cappedNames returns the dimensions as SQL, with those over their limit ranked as in capNames.
func (r *round) cappedNames(ctx context.Context, hours []bucket, current string) (string, error) {
	var most []uint64
	err := r.store.Conn.QueryRow(r.store.Pinned(ctx), fmt.Sprintf(
		"SELECT maxForEach(names) FROM (SELECT [%s] AS names FROM call_versions WHERE %s GROUP BY toStartOfHour(bucket))",
		dimensionList(func(d dimension) string { return "uniqExact(cityHash64(" + d.Column + "))" }), current)).Scan(&most)
	crowded := map[string]bool{}
	for i, n := range most {
		crowded[dimensions[i].Column] = n > uint64(dimensions[i].Cap)
	}
	return dimensionList(func(d dimension) string {
		if !crowded[d.Column] {
			return d.Column
		}
		return fmt.Sprintf(`if((toStartOfHour(bucket), %[1]s) GLOBAL IN (
				SELECT toStartOfHour(bucket) AS h, %[1]s FROM call_versions WHERE %[2]s GROUP BY h, %[1]s
				ORDER BY %[1]s IN ('', 'tools/call') DESC, max(category = 'ok') OR %[1]s GLOBAL IN (%[3]s) DESC, sum(seen) DESC, %[1]s
				LIMIT %[4]d BY h), %[1]s, '%[5]s')`,
			d.Column, current, provenNames(d, hours[0], hours[len(hours)-1]), d.Cap, Other)
	}), err
}

func dimensionList(sql func(dimension) string) string {
	items := make([]string, len(dimensions))
	for i, d := range dimensions {
		items[i] = sql(d)
	}
	return strings.Join(items, ", ")
}
