package pipeline

import (
	"context"
	"errors"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/server/config"
	"github.com/mcp-faultline/faultline/sink"
)

// shareRules offers this process's rules to the installation, before its settler starts.
func (p *Pipeline) shareRules(ctx context.Context) error {
	p.book.Store(correction.NewBook(p.Classifier))
	if !p.options.Roles.Worker {
		return nil
	}
	p.every(15*time.Second, "marking what corrections bear on", p.writer.MarkChanges)
	return p.offerRules(ctx)
}

// ownRules are those that this process last read.
type ownRules struct {
	config.Config
	classifier *classify.Classifier
}

func (p *Pipeline) offerRules(ctx context.Context) error {
	own := p.rules.Load()
	return p.writer.ShareRules(ctx, sink.RuleSet{Config: own.Classify, Modified: own.Modified})
}

// ReplaceRules puts a configuration's rules in force for the whole installation, for stored failures too.
func (p *Pipeline) ReplaceRules(ctx context.Context, c config.Config) error {
	classifier, err := classify.New(c.Classify)
	if err != nil {
		return err
	}
	p.rules.Store(&ownRules{c, classifier})
	p.applySettings()
	if p.Store == nil {
		return nil
	}
	return p.Store.ShareRules(ctx, sink.RuleSet{Config: c.Classify, Modified: c.Modified, Insist: true})
}

// Book returns the installation's rules and corrections as they are now.
func (p *Pipeline) Book(ctx context.Context) (*correction.Book, error) {
	book, err := p.book.Load().Refreshed(p.Store.Pinned(ctx), p.Store.Conn)
	p.book.Store(book)
	return book, err
}

// ErrNoSuchProblem means that neither a failure nor a correction of a problem is kept.
var ErrNoSuchProblem = errors.New("there is no such problem, or its failures are no longer kept")

// Correct stores a person's correction of a problem, in place of any that it had.
func (p *Pipeline) Correct(ctx context.Context, problem string, change correction.Change) error {
	book, err := p.Book(ctx)
	if err != nil {
		return err
	}
	examples, err := p.Store.Examples(ctx, book.Classifier, problem, 1)
	if err != nil {
		return err
	}
	c := correction.Correction{Change: change}
	if persons, models := book.For(problem); len(examples) > 0 {
		c.Server = examples[0].Server
	} else if persons != nil {
		c.Server = persons.Server
	} else if models != nil {
		c.Server = models.Server
	} else {
		return ErrNoSuchProblem
	}
	if err := p.Store.KeepExamples(ctx, examples...); err != nil {
		return err
	}
	return p.Store.Correct(ctx, underEachID(book, problem, c)...)
}

// Undo takes back corrections, in the name of an author.
func (p *Pipeline) Undo(ctx context.Context, book *correction.Book, author string, corrections ...*correction.Correction) error {
	var rows []correction.Correction
	for _, c := range corrections {
		undoing := correction.Correction{Server: c.Server, ByModel: c.ByModel, Undone: true, Change: correction.Change{Author: author}}
		rows = append(rows, underEachID(book, c.Problem, undoing)...)
	}
	return p.Store.Correct(ctx, rows...)
}

func underEachID(book *correction.Book, problem string, c correction.Correction) (rows []correction.Correction) {
	for _, c.Problem = range book.IDs(problem) {
		rows = append(rows, c)
	}
	return rows
}
