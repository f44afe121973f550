package review

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v7"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/sink"
)

// A Reviewer turns a model's answers into corrections. What it has asked is in the store,
// so a restart or another worker does not ask again. It is not safe for concurrent use.
type Reviewer struct {
	model *Model
	store *sink.Store
	book  func(context.Context) (*correction.Book, error)
	// passedOver holds the problems that turned out not to be a model's to answer.
	passedOver *lru.Cache[string, bool]
}

const (
	maxCandidates = 10_000
	// maxUnusable is how often one question may get nonsense before it is dropped.
	maxUnusable = 2
)

// NewReviewer returns a reviewer that goes by the installation's rules and corrections.
func NewReviewer(model *Model, store *sink.Store, book func(context.Context) (*correction.Book, error)) *Reviewer {
	passedOver, _ := lru.New[string, bool](2 * maxCandidates) // It fails only for a size under 1.
	return &Reviewer{model, store, book, passedOver}
}

// Run reviews new problems until ctx ends, and only while leading.
func (r *Reviewer) Run(ctx context.Context, leading func() bool) {
	waits := &backoff.ExponentialBackOff{InitialInterval: 10 * time.Second, MaxInterval: time.Hour, Multiplier: 2, RandomizationFactor: 0.2}
	for rest := time.Second; pause.For(ctx, rest); {
		if rest = time.Second; !leading() {
			continue
		}
		searched, err := r.Review(ctx, leading)
		switch {
		case errors.Is(err, errLimit):
			rest = time.Minute
		case err != nil && ctx.Err() == nil:
			rest = waits.NextBackOff()
			slog.Warn("the reviewer failed, which changes no count", "error", err, "next_try_in", rest.Round(time.Second))
		default:
			waits.Reset()
			rest = max(2*time.Second, 100*searched) // Looking for work takes a hundredth of the time, however large the store.
		}
	}
}

var errLimit = errors.New("the reviewer's daily limit on requests is reached")

type candidate struct {
	Problem     string `ch:"problem"`
	Server      string `ch:"its_server"`
	Fingerprint string `ch:"its_fingerprint"`
}

// Review asks about the doubtful problems, those with most failures first, until none is left
// or something fails. It returns how long it took to find them.
func (r *Reviewer) Review(ctx context.Context, leading func() bool) (searched time.Duration, err error) {
	start := time.Now()
	var candidates []candidate
	err = r.store.Conn.Select(ctx, &candidates, fmt.Sprintf(`
		SELECT toString(problem) AS problem, any(toString(server)) AS its_server, any(toString(fingerprint)) AS its_fingerprint
		FROM %s AND (%s OR %s) AND problem GLOBAL NOT IN (SELECT problem FROM corrections WHERE by_model)
		GROUP BY problem ORDER BY sum(weight) DESC, problem LIMIT %d`, query.Scope{Method: "all"}.Failures(), query.Likely, query.Unmatched, maxCandidates))
	searched = time.Since(start)
	var nonsense error
	for _, c := range candidates {
		if err != nil || !leading() {
			break
		}
		if r.passedOver.Contains(c.Problem) {
			continue
		}
		if err = r.review(ctx, c); errors.Is(err, errTryPlain) {
			err = r.review(ctx, c)
		}
		// One such answer may be the question's fault. Two in a row are the endpoint's.
		if unusable := errors.Is(err, errUnusable); unusable && nonsense == nil {
			nonsense, err = err, nil
		} else if !unusable {
			nonsense = nil
		}
	}
	if err == nil {
		err = nonsense
	}
	return searched, err
}

func (r *Reviewer) review(ctx context.Context, c candidate) error {
	book, err := r.book(ctx)
	if err != nil {
		return err
	}
	if persons, _ := book.For(c.Problem); book.Reviewed(c.Problem) || persons.Decides() {
		return nil
	}
	found, err := r.store.Examples(ctx, book.Classifier, c.Problem, maxExamples)
	if err != nil {
		return err
	}
	var examples []Example
	for _, x := range found {
		if x.Evidence == nil {
			continue
		}
		if v := book.Classifier.Classify(*x.Evidence); correction.Doubtful(&v) && worthAsking(&v) {
			examples = append(examples, NewExample(book.Classifier, *x.Evidence, x.Tenant, x.Caller))
		}
	}
	past, err := r.past(ctx, c.Fingerprint)
	if err != nil {
		return err
	}
	if len(examples) == 0 || past.Unusable >= maxUnusable {
		r.passedOver.Add(c.Problem, true)
		return nil
	}
	// The model is not told the server, so the same error on another needs no request.
	answer, model := Answer{Category: past.category(), Reason: past.Reason}, past.Model
	if answer.Category == "" {
		if past.RequestsToday >= uint64(r.model.DailyLimit) {
			return errLimit
		}
		if answer, err = r.ask(ctx, c, examples); err != nil {
			return err
		}
		model = r.model.Model
	}
	if err := errors.Join(r.logAnswer(ctx, c, model, answer, found), r.store.KeepExamples(ctx, found[0])); err != nil {
		return err
	}
	return r.store.Correct(ctx, correction.Correction{Problem: c.Problem, Server: c.Server, ByModel: true, Change: correction.Change{Category: answer.Category, Author: model}})
}

// ask counts the request before it makes it, so that no crash lets one go uncounted.
func (r *Reviewer) ask(ctx context.Context, c candidate, examples []Example) (Answer, error) {
	if err := r.log(ctx, c, asked, ""); err != nil {
		return Answer{}, err
	}
	answer, err := r.model.ask(ctx, examples)
	if errors.Is(err, errUnusable) {
		err = errors.Join(err, r.log(ctx, c, unusable, err.Error()))
	} else if err != nil && !errors.Is(err, errTryPlain) && ctx.Err() == nil {
		err = errors.Join(err, r.log(ctx, c, failed, err.Error()))
	}
	return answer, err
}
