package sink

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/sink/columnar"
)

// Correct stores corrections, or their undoing, and marks the buckets that they touch.
// Once they are stored the rest will happen, even if this process dies: see MarkChanges.
func (s *Store) Correct(ctx context.Context, corrections ...correction.Correction) error {
	type row = correction.Correction
	err := s.Insert(ctx, "corrections", len(corrections),
		columnar.Of("name", corrections, func(*row) uint64 { return rand.Uint64() }),
		columnar.Of("problem", corrections, func(c *row) string { return c.Problem }),
		columnar.Of("server", corrections, func(c *row) string { return c.Server }),
		columnar.Of("by_model", corrections, func(c *row) bool { return c.ByModel }),
		columnar.Of("author", corrections, func(c *row) string { return c.Author }),
		columnar.Of("undone", corrections, func(c *row) bool { return c.Undone }),
		columnar.Of("category", corrections, func(c *row) string { return string(c.Category) }),
		columnar.Of("disposition", corrections, func(c *row) string { return string(c.Disposition) }),
		columnar.Of("owner", corrections, func(c *row) string { return string(c.Owner) }),
		columnar.Of("hint", corrections, func(c *row) string { return c.Hint }),
		columnar.Of("note", corrections, func(c *row) string { return c.Note }))
	if err != nil {
		return err
	}
	return s.MarkChanges(ctx)
}

// A RuleSet is a user's rules, as one process read them.
type RuleSet struct {
	classify.Config
	// Modified is when their file was last changed, and zero if there is no file.
	Modified time.Time
	// Insist stores them even if the installation has rules from a newer file.
	Insist bool
	// NewCallsOnly leaves stored failures as they are.
	NewCallsOnly bool
}

// ShareRules makes every settler go by these rules, and has stored failures follow. A
// process without a file, or with an older one, leaves the installation's rules alone.
func (s *Store) ShareRules(ctx context.Context, set RuleSet) error {
	set.Rules = slices.Clone(set.Rules)
	for i := range set.Rules {
		set.Rules[i].Examples, set.Rules[i].Counterexamples = nil, nil // They change no verdict.
	}
	encoded, err := json.Marshal(set.Config)
	if err != nil {
		return err
	}
	var current string
	var modified time.Time
	if err := s.Conn.QueryRow(s.Pinned(ctx), correction.RulesInForce).Scan(&current, &modified); err != nil {
		return err
	}
	switch first := current == ""; {
	case current == string(encoded):
		return nil
	case first:
		// What a release stored before rules were shared was classified by these, for all that is known.
		set.NewCallsOnly = set.NewCallsOnly || !set.Insist
	case set.Modified.IsZero():
		slog.Info("there is no --config, so the rules that the installation already has stay in force")
		return nil
	case set.Modified.Before(modified) && !set.Insist:
		slog.Warn("the installation has rules from a newer file, which stay in force; SIGHUP replaces them with this file's",
			"this_file", set.Modified.UTC(), "newer_file", modified)
		return nil
	}
	err = s.Insert(ctx, "rule_sets", 1, columnar.Constant("name", rand.Uint64()), columnar.Constant("modified", time.UnixMicro(max(0, set.Modified.UnixMicro()))),
		columnar.Constant("rules", string(encoded)), columnar.Constant("resettle", !set.NewCallsOnly))
	if err != nil {
		return err
	}
	return s.MarkChanges(ctx)
}

// MarkChanges marks the buckets that new corrections and rules bear on. Workers call it
// now and then, which finishes the job of a process that died before it had.
func (s *Store) MarkChanges(ctx context.Context) error {
	var names []uint64
	var problems []string
	var name uint64
	var problem string
	err := s.Each(ctx, `
		SELECT name, problem FROM (SELECT name, problem FROM corrections UNION ALL SELECT name, '' FROM rule_sets WHERE resettle)
		WHERE name GLOBAL NOT IN (SELECT name FROM marked_changes) LIMIT 10000`, []any{&name, &problem},
		func() error { names, problems = append(names, name), append(problems, problem); return nil })
	if err != nil || len(names) == 0 {
		return err
	}
	if slices.Contains(problems, "") {
		problems = nil // Rules may bear on any.
	}
	// A round that began before the change may yet write such failures. Its buckets
	// stay marked until it has, so it cannot slip between these two queries.
	buckets := map[bucket]bool{}
	for _, sql := range []string{
		"SELECT DISTINCT toUInt32(bucket) FROM marks WHERE grain = 5 GROUP BY bucket, name HAVING sum(pending) > 0",
		"SELECT DISTINCT toUInt32(bucket) FROM failure_versions WHERE " + query.Among("problem", problems),
	} {
		var b bucket
		if err := s.Each(ctx, sql, []any{(*uint32)(&b)}, func() error { buckets[b] = true; return nil }); err != nil {
			return fmt.Errorf("finding the buckets of a correction: %w", err)
		}
	}
	var marks []Mark
	for b := range buckets {
		marks = append(marks, NewMark(GrainBucket, b, Extent{}))
	}
	if err := s.InsertMarks(ctx, marks); err != nil {
		return err
	}
	return s.Insert(ctx, "marked_changes", len(names), columnar.Of("name", names, func(name *uint64) uint64 { return *name }))
}
