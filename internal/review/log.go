package review

import (
	"context"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/columnar"
)

// The events of the table reviews. They are stored.
const (
	asked    = "asked"
	answered = "answered"
	unusable = "unusable"
	failed   = "failed"
)

func (r *Reviewer) log(ctx context.Context, c candidate, event, text string) error {
	return r.store.Insert(ctx, "reviews", 1, columnar.Constant("event", event), columnar.Constant("text", text),
		columnar.Constant("problem", c.Problem), columnar.Constant("fingerprint", c.Fingerprint), columnar.Constant("model", r.model.Model))
}

// logAnswer keeps the reason under the names of those whose errors it was drawn from, so that erasing them erases it.
func (r *Reviewer) logAnswer(ctx context.Context, c candidate, model string, a Answer, from []sink.Example) error {
	return r.store.Insert(ctx, "reviews", len(from), columnar.Constant("event", answered), columnar.Constant("text", a.Reason), columnar.Constant("category", string(a.Category)),
		columnar.Constant("problem", c.Problem), columnar.Constant("fingerprint", c.Fingerprint), columnar.Constant("model", model),
		columnar.Of("tenant", from, func(x *sink.Example) string { return x.Tenant }),
		columnar.Of("caller", from, func(x *sink.Example) string { return x.Caller }))
}

// A past is what has come of asking about one error.
type past struct {
	Category      string `ch:"its_category"`
	Reason        string `ch:"reason"`
	Model         string `ch:"its_model"`
	Unusable      uint64 `ch:"nonsense"`
	RequestsToday uint64 `ch:"requests"`
}

func (p past) category() classify.Category { return classify.Category(p.Category) }

// past forgets what another model made of an error that got no answer. It also forgets an
// answer that was undone, since that must not spread to another server.
func (r *Reviewer) past(ctx context.Context, fingerprint string) (p past, err error) {
	err = r.store.Conn.QueryRow(r.store.Pinned(ctx), `
		WITH fingerprint = `+query.Quote(fingerprint)+` AS same,
			same AND event = 'answered' AND problem GLOBAL NOT IN (SELECT problem FROM corrections WHERE by_model AND undone) AS holds
		SELECT argMaxIf(category, time, holds) AS its_category, argMaxIf(text, time, holds) AS reason, argMaxIf(toString(model), time, holds) AS its_model,
			countIf(same AND event = 'unusable' AND model = `+query.Quote(r.model.Model)+`) AS nonsense, `+query.ReviewerRequests("now()")+` AS requests
		FROM reviews`).ScanStruct(&p)
	return p, err
}
