package review

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/correction"
)

// A Memory reviews failures where there is no store, and keeps the answers for one run.
// Somebody is waiting for that run, so it gives up on the model at the endpoint's first failure.
type Memory struct {
	model    *Model
	answers  map[string]*Answer
	requests int
	// Err says why it gave up.
	Err error
}

// NewMemory takes nil for a model, and then reviews nothing.
func NewMemory(model *Model) *Memory { return &Memory{model: model, answers: map[string]*Answer{}} }

// Review puts the model's answer into a doubtful verdict, and returns it if it had any effect.
func (m *Memory) Review(ctx context.Context, classifier *classify.Classifier, e classify.Evidence, v *classify.Verdict, private ...string) *Answer {
	if m.model == nil || !correction.Doubtful(v) || !worthAsking(v) {
		return nil
	}
	answer, asked := m.answers[v.Fingerprint]
	if !asked && m.Err == nil {
		answer = m.ask(ctx, NewExample(classifier, e, private...))
		m.answers[v.Fingerprint] = answer
	}
	if answer == nil || !correction.ApplyAnswer(v, answer.Category) {
		return nil
	}
	return answer
}

// ask returns nil for an answer that cannot be used, and if it has given up.
func (m *Memory) ask(ctx context.Context, example Example) *Answer {
	if m.requests++; m.requests > m.model.DailyLimit {
		m.Err = fmt.Errorf("the limit of %d requests is reached; --reviewer-daily-limit raises it", m.model.DailyLimit)
		return nil
	}
	answer, err := m.model.ask(ctx, []Example{example})
	switch {
	case err == nil:
		return &answer
	case errors.Is(err, errTryPlain):
		return m.ask(ctx, example)
	case !errors.Is(err, errUnusable):
		m.Err = err
	}
	return nil
}
