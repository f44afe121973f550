package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/internal/query"
)

// A Source says how much one sender's telemetry shows. Its counts are unweighted,
// and cover every call that it took part in, of any method. In a narrow report they
// cover only the report's own calls, so that it tells one tenant nothing of the others.
type Source struct {
	Name    string `json:"name"`
	Emitter string `json:"emitter"`
	Signal  string `json:"signal"`

	Calls           int64    `json:"calls"`
	Failures        int64    `json:"failures"`
	NoEvidenceShare *float64 `json:"no_evidence_share"`
	SampleRate      *float64 `json:"sample_rate"`
	FailuresOnly    bool     `json:"failures_only"`
	BlindCalls      int64    `json:"blind_calls"`
	// Fix says how to see the tool errors of the blind calls.
	Fix string `json:"fix,omitempty"`
	// Unread counts the records that looked like tool calls and are in no figure. UnreadKeys
	// names their keys, and UnreadProfile is the configuration to start from.
	Unread        int64  `json:"unread,omitempty"`
	UnreadKeys    string `json:"unread_keys,omitempty"`
	UnreadProfile string `json:"unread_profile,omitempty"`
	// Changes are the ways in which its telemetry differs from the period before.
	Changes []SourceChange `json:"changes,omitempty"`
}

// A SourceChange can move the figures without any call having fared differently.
type SourceChange struct {
	// Kind is started, stopped, sampling, evidence or blindness. The last three have a share before and now.
	Kind   string  `json:"kind"`
	Before float64 `json:"before"`
	Now    float64 `json:"now"`
}

type sourceRow struct {
	Name         string  `ch:"source"`
	Emitter      string  `ch:"emitter"`
	Signal       string  `ch:"signal"`
	Seen         uint64  `ch:"observed"`
	Weight       float64 `ch:"weighted"`
	Failures     uint64  `ch:"failed"`
	NoEvidence   uint64  `ch:"without_evidence"`
	Blind        uint64  `ch:"blind_calls"`
	FailuresOnly bool    `ch:"only_failures"`
	Unread       uint64  `ch:"not_read"`
	Keys         string  `ch:"their_keys"`
	Profile      string  `ch:"their_profile"`
}

// isNarrow reports whether some filter picks among a source's calls, which the view sources cannot do.
func isNarrow(filters map[string][]string) bool {
	for filter := range filters {
		if filter != "source" && filter != "environment" {
			return true
		}
	}
	return false
}

// sourcesIn is the view sources, with those of the scope's filters that it can apply.
func sourcesIn(scope query.Scope) string {
	own := query.Scope{Method: "all", Names: map[string][]string{"source": scope.Names["source"], "environment": scope.Names["environment"]}}
	return fmt.Sprintf("sources(%s, step = 0) WHERE %s", scope.Range(), own.Where())
}

// queryUnread tells a narrow report all that it may know of the records that were not understood: nobody can say whose they are.
func queryUnread(ctx context.Context, conn driver.Conn, scope query.Scope) (some bool, err error) {
	err = conn.QueryRow(ctx, "SELECT toBool(sum(unread) > 0) FROM "+sourcesIn(scope)).Scan(&some)
	return some, err
}

func querySources(ctx context.Context, conn driver.Conn, scope query.Scope) (rows []sourceRow, err error) {
	sources := sourcesIn(scope)
	sql := `
		SELECT source, emitter, signal, sum(seen) AS observed, sum(weight) AS weighted, sum(failures) AS failed,
			sum(no_evidence) AS without_evidence, sum(blind) AS blind_calls, toBool(minIf(failures_only, seen > 0)) AS only_failures,
			sum(unread) AS not_read, toString(argMax(unread_keys, unread)) AS their_keys, toString(argMax(unread_profile, unread)) AS their_profile
		FROM ` + sources + ` GROUP BY source, emitter, signal`
	if isNarrow(scope.Names) {
		sql = `
			SELECT source, emitter, counted_by AS signal, observed, weighted, failed, without_evidence, blind_calls, only_failures
			FROM (
				SELECT source, emitter, sum(seen) AS observed, sum(calls) AS weighted, sumIf(seen, ` + query.Failed + `) AS failed,
					sumIf(seen, ` + query.NoEvidence + `) AS without_evidence, sumIf(seen, ` + query.Blind + `) AS blind_calls,
					toBool(sum(rated) = 0) AS only_failures
				FROM ` + scope.Calls(0) + ` GROUP BY source, emitter) AS credited
			LEFT JOIN (
				SELECT source, emitter, topKWeighted(1)(toString(signal), toUInt64(seen - uncounted))[1] AS counted_by
				FROM ` + sources + ` GROUP BY source, emitter) AS signals USING (source, emitter)`
	}
	err = conn.Select(ctx, &rows, sql)
	return rows, err
}

func compareSources(now, before []sourceRow) []Source {
	type identity struct{ name, emitter, signal string }
	earlier := map[identity]sourceRow{}
	for _, row := range before {
		earlier[identity{row.Name, row.Emitter, row.Signal}] = row
	}
	sources, fixes := []Source{}, emitter.Fixes()
	for _, row := range now {
		s := Source{
			Name: row.Name, Emitter: row.Emitter, Signal: row.Signal, Calls: int64(row.Seen), Failures: int64(row.Failures),
			SampleRate: new(row.sampleRate()), FailuresOnly: row.FailuresOnly, BlindCalls: int64(row.Blind),
			Unread: int64(row.Unread), UnreadKeys: row.Keys, UnreadProfile: row.Profile,
		}
		if row.Failures > 0 {
			s.NoEvidenceShare = new(float64(row.NoEvidence) / float64(row.Failures))
		}
		if row.Blind > 0 {
			s.Fix = cmp.Or(fixes[row.Emitter], fixes[emitter.General])
		}
		id := identity{row.Name, row.Emitter, row.Signal}
		if then, ok := earlier[id]; ok {
			s.Changes = row.changesSince(then)
		} else if len(before) > 0 && row.Seen >= minSourceCalls {
			s.Changes = []SourceChange{{Kind: "started"}}
		}
		delete(earlier, id)
		sources = append(sources, s)
	}
	for _, row := range earlier {
		if row.Seen >= minSourceCalls {
			sources = append(sources, Source{Name: row.Name, Emitter: row.Emitter, Signal: row.Signal, Changes: []SourceChange{{Kind: "stopped"}}})
		}
	}
	slices.SortFunc(sources, func(a, b Source) int {
		return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Emitter, b.Emitter), cmp.Compare(a.Signal, b.Signal))
	})
	return sources
}

const (
	// A source with fewer calls can miss a period by chance.
	minSourceCalls   = 10
	minSamplingRatio = 1.25
	minShareChange   = 0.1
)

func (s sourceRow) sampleRate() float64 {
	return float64(max(s.Seen, 1)) / max(s.Weight, float64(s.Seen), 1)
}

func (s sourceRow) changesSince(then sourceRow) (changes []SourceChange) {
	if now, before := s.sampleRate(), then.sampleRate(); max(now/before, before/now) >= minSamplingRatio {
		changes = append(changes, SourceChange{"sampling", before, now})
	}
	share := func(part, of uint64) proportion { return proportion{float64(part) / float64(max(1, of)), float64(of)} }
	compare := func(kind string, before, now proportion) {
		if math.Abs(now.share-before.share) >= minShareChange && now.differs(before) {
			changes = append(changes, SourceChange{kind, before.share, now.share})
		}
	}
	compare("evidence", share(then.Failures-then.NoEvidence, then.Failures), share(s.Failures-s.NoEvidence, s.Failures))
	compare("blindness", share(then.Blind, then.Seen), share(s.Blind, s.Seen))
	return changes
}
