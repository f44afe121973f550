package correction

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// A Book is the rules and corrections at one moment. It never changes, and is safe for concurrent use.
type Book struct {
	// Classifier has the installation's rules.
	Classifier *classify.Classifier
	// History is every correction and undoing, the newest first.
	History []*Correction

	latest map[subject]*Correction
	// The revisions change with any row of their table.
	rulesRevision, correctionsRevision uint64
}

type subject struct {
	problem string
	byModel bool
}

// NewBook returns a book without corrections. Its classifier serves until a store has rules of its own.
func NewBook(classifier *classify.Classifier) *Book { return &Book{Classifier: classifier} }

// Refreshed returns the book as the store has it now: b itself, if nothing has changed.
func (b *Book) Refreshed(ctx context.Context, conn driver.Conn) (*Book, error) {
	next := &Book{Classifier: b.Classifier, latest: map[subject]*Correction{}}
	err := conn.QueryRow(ctx, `
		SELECT assumeNotNull((SELECT sum(name) FROM rule_sets)),
			assumeNotNull((SELECT sum(name) FROM corrections) + (SELECT count() FROM correction_examples) + (SELECT count() FROM reviews WHERE event = 'answered'))`,
	).Scan(&next.rulesRevision, &next.correctionsRevision)
	if err != nil || next.rulesRevision == b.rulesRevision && next.correctionsRevision == b.correctionsRevision {
		return b, err
	}
	if next.rulesRevision != b.rulesRevision {
		err = next.readRules(ctx, conn)
	}
	if err == nil {
		err = next.readCorrections(ctx, conn)
	}
	if err != nil {
		return b, fmt.Errorf("reading rules and corrections: %w", err)
	}
	return next, nil
}

// RulesInForce selects the rules as JSON, empty if there are none, and when their file was changed.
// Rules from a file outrank their absence, whichever of two processes that start together is first.
const RulesInForce = "SELECT (argMax((rules, modified), (modified > toDateTime(0), time)) AS latest).1, latest.2 FROM rule_sets"

func (b *Book) readRules(ctx context.Context, conn driver.Conn) error {
	var encoded string
	if err := conn.QueryRow(ctx, RulesInForce).Scan(&encoded, new(time.Time)); err != nil || encoded == "" {
		return err
	}
	var rules classify.Config
	err := json.Unmarshal([]byte(encoded), &rules)
	if err == nil {
		var classifier *classify.Classifier
		if classifier, err = classify.New(rules); err == nil {
			b.Classifier = classifier
			return nil
		}
	}
	// Counting must go on, and a settler with the rules that it had is the least wrong.
	slog.Error("this release cannot use the stored rules, and goes on without them; mend the file and send SIGHUP", "error", err)
	return nil
}

func (b *Book) readCorrections(ctx context.Context, conn driver.Conn) error {
	rows, err := conn.Query(ctx, `
		SELECT problem, server, by_model, author, time, undone, category, disposition, owner, hint, if(by_model AND NOT undone, reason, note), tool, method, failure
		FROM (SELECT * FROM corrections) AS c LEFT ANY JOIN (SELECT * FROM correction_examples) AS e USING problem
		LEFT ANY JOIN (SELECT problem, text AS reason FROM reviews WHERE event = 'answered') AS r USING problem
		ORDER BY time DESC, name`)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var c Correction
		var tool, method, failure string
		if err := rows.Scan(&c.Problem, &c.Server, &c.ByModel, &c.Author, &c.Time, &c.Undone,
			(*string)(&c.Category), (*string)(&c.Disposition), (*string)(&c.Owner), &c.Hint, &c.Note, &tool, &method, &failure); err != nil {
			return err
		}
		ids := []string{c.Problem}
		if stored, err := observation.ParseFailure(failure); err == nil && failure != "" && stored.Verdict == nil {
			c.example = &stored.Evidence
			c.example.Server, c.example.Tool, c.example.Method = c.Server, tool, method
			today := b.Classifier.Classify(*c.example)
			c.Message, ids = today.Template, append(ids, observation.ProblemID(c.Server, today.Fingerprint))
		}
		for _, id := range ids {
			if key := (subject{id, c.ByModel}); b.latest[key] == nil {
				b.latest[key] = &c
			}
		}
		b.History = append(b.History, &c)
	}
	return rows.Err()
}

// For returns a problem's correction by a person and its answer by a model. Each is nil if there is none, or it was undone.
func (b *Book) For(problem string) (persons, models *Correction) {
	inForce := func(byModel bool) *Correction {
		if c := b.latest[subject{problem, byModel}]; c != nil && !c.Undone {
			return c
		}
		return nil
	}
	return inForce(false), inForce(true)
}

// Reviewed reports whether a model has ever answered for a problem.
func (b *Book) Reviewed(problem string) bool { return b.latest[subject{problem, true}] != nil }

// InForce returns the corrections that have not been replaced or undone, the newest first.
func (b *Book) InForce() []*Correction {
	return slices.DeleteFunc(slices.Clone(b.History), func(c *Correction) bool {
		return c.Undone || b.latest[subject{c.Problem, c.ByModel}] != c
	})
}

// IDs returns all that a problem's corrections know it as: a release may have changed its template.
func (b *Book) IDs(problem string) []string {
	ids := []string{problem}
	for key, c := range b.latest {
		if c == b.latest[subject{problem, key.byModel}] && !slices.Contains(ids, key.problem) {
			ids = append(ids, key.problem)
		}
	}
	return ids
}

// Apply corrects the verdict on a failure of the named server, and says who did.
func (b *Book) Apply(server string, v *classify.Verdict) Author {
	if len(b.latest) == 0 {
		return Nobody
	}
	persons, models := b.For(observation.ProblemID(server, v.Fingerprint))
	by := Nobody
	if models != nil && !persons.Decides() && ApplyAnswer(v, models.Category) {
		by = Model
	}
	if persons != nil {
		if persons.applyPersons(v); by == Nobody {
			by = Person
		}
	}
	return by
}
