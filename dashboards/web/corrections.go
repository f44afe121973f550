package web

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/chart"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/query"
)

// corrected is what has been said of one problem, and what can be with one click.
type corrected struct {
	// Latest is the problem's latest failure.
	Latest query.Failure
	// Persons and Models are nil where there is none.
	Persons, Models *correction.Correction
	ReadOnly        bool
}

func (p *page) correctionsOf(book *correction.Book, latest query.Failure) corrected {
	persons, models := book.For(latest.Problem)
	return corrected{latest, persons, models, p.site.ReadOnly}
}

// A button sends one request to the API of corrections.
type button struct {
	ID, Text, Method, URL string
	correction.Change
}

func problemAPI(problem, what string) string { return "/api/v1/problems/" + problem + "/" + what }

// URL is where the form sends a correction.
func (c corrected) URL() string { return problemAPI(c.Latest.Problem, "correction") }

// Change is what the form starts with.
func (c corrected) Change() correction.Change {
	return cmp.Or(c.Persons, new(correction.Correction)).Change
}

// setting is a button that corrects the problem. A correction replaces the one before, so it repeats that one's owner and hint.
func (c corrected) setting(text string, category classify.Category, disposition classify.Disposition, note string) button {
	was := c.Change()
	return button{fmt.Sprint("set-", c.Latest.Problem, category, disposition), text, "PUT", c.URL(),
		correction.Change{Category: category, Disposition: disposition, Owner: was.Owner, Hint: was.Hint, Note: note}}
}

// Choices settle a doubt.
func (c corrected) Choices() (buttons []button) {
	if c.ReadOnly || c.Change().Category != "" {
		return nil
	}
	offered := []classify.Category{classify.Unknown, ""}
	offer := func(text string, category classify.Category, note string) {
		if !slices.Contains(offered, category) {
			buttons, offered = append(buttons, c.setting(text+string(category), category, c.Change().Disposition, note)), append(offered, category)
		}
	}
	if c.Models != nil && correction.MayAnswer(c.Models.Category) {
		offer("Accept ", c.Models.Category, "Accepted from "+c.Models.Author)
	}
	if !c.Latest.Sure {
		offer("Confirm ", classify.Category(c.Latest.Category), "")
		offer("Set it to ", classify.Category(c.Latest.RunnerUp), "")
	}
	return buttons
}

// Sayings are the corrections in force, a person's first.
func (c corrected) Sayings() (sayings []saying) {
	for _, one := range []*correction.Correction{c.Persons, c.Models} {
		if one != nil {
			sayings = append(sayings, saying{one, c.Persons, c.ReadOnly})
		}
	}
	return sayings
}

// A saying is a correction in force.
type saying struct {
	*correction.Correction
	// persons is that of the same problem.
	persons  *correction.Correction
	readOnly bool
}

// IsOutranked reports a model's answer that a person's correction has replaced.
func (s saying) IsOutranked() bool {
	return s.ByModel && s.persons != nil && (s.persons.Category != "" || s.persons.Disposition != "")
}

// Undo is nil where nothing can be written.
func (s saying) Undo() *button {
	if s.readOnly {
		return nil
	}
	what := map[bool]string{false: "correction", true: "review"}[s.ByModel]
	return &button{ID: "undo-" + what + "-" + s.Problem, Text: "Undo", Method: "DELETE", URL: problemAPI(s.Problem, what)}
}

// Menus are those of the form.
func (c corrected) Menus() []menu {
	var categories, dispositions, owners []string
	for _, category := range classify.Categories() {
		categories, dispositions, owners = append(categories, string(category)), append(dispositions, string(category.Disposition())), append(owners, string(category.Owner()))
	}
	of := func(name, label, unset, chosen string, terms []string) menu {
		m := menu{Name: name, Label: label, Options: []option{{Text: unset}}}
		for _, term := range slices.Compact(slices.Sorted(slices.Values(terms))) {
			m.Options = append(m.Options, option{term, term, term == chosen})
		}
		return m
	}
	was := c.Change()
	return []menu{
		of("category", "Cause", "As Faultline finds it", string(was.Category), categories),
		of("disposition", "Retrying", "As the cause implies", string(was.Disposition), dispositions),
		of("owner", "Who has to act", "As the cause implies", string(was.Owner), owners),
	}
}

type reviewPage struct {
	*page
	Doubts part[[]doubtful]
	Cut    *cut
}

type doubtful struct {
	corrected
	Failures float64
	// Share is of all the failures to review.
	Share string
}

func showReview(ctx context.Context, p *page) (any, error) {
	p.Title, p.Description = "To review", "Problems whose cause is unknown or only likely. Those with the most failures come first."
	if err := p.choose(takes{since: "7d", others: []string{wholeParameter}}); err != nil {
		return nil, err
	}
	// Rows must not move under a pointer that is about to correct one.
	p.Live = false
	defer p.loadMenus(ctx, p.Scope)()
	shown := &reviewPage{page: p}
	shown.Doubts = start(ctx, p.site, shown.read)()
	return shown, nil
}

func (r *reviewPage) read(ctx context.Context) (doubts []doubtful, err error) {
	book, err := r.site.Book(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := query.Doubts(ctx, r.site.Conn, r.Scope, r.rowsOf("review", 25))
	for _, row := range rows {
		doubts = append(doubts, doubtful{r.correctionsOf(book, row.Failure), row.Failures, chart.Number(row.Failures/row.AllFailures, dashboards.Share)})
	}
	if len(rows) > 0 && int(rows[0].AllProblems) > len(rows) {
		r.Cut = r.cut("review", len(rows), int(rows[0].AllProblems))
	}
	return doubts, err
}

type correctionsPage struct {
	*page
	Persons, Models    []saying
	History            []*correction.Correction
	ModelsCut, PastCut *cut
}

func showCorrections(ctx context.Context, p *page) (any, error) {
	p.Title, p.Description = "Corrections", "What people and language models have said of a problem's cause. A person's word outranks a model's."
	if err := p.choose(takes{others: []string{wholeParameter}}); err != nil {
		return nil, err
	}
	p.Live = false
	book := start(ctx, p.site, p.site.Book)()
	if book.Err != nil {
		return nil, book.Err
	}
	shown := &correctionsPage{page: p}
	for _, c := range book.Value.InForce() {
		persons, _ := book.Value.For(c.Problem)
		if s := (saying{c, persons, p.site.ReadOnly}); c.ByModel {
			shown.Models = append(shown.Models, s)
		} else {
			shown.Persons = append(shown.Persons, s)
		}
	}
	shown.Models, shown.ModelsCut = firstRows(p, "models", shown.Models)
	shown.History, shown.PastCut = firstRows(p, "history", book.Value.History)
	return shown, nil
}

func firstRows[T any](p *page, list string, rows []T) ([]T, *cut) {
	if most := p.rowsOf(list, 50); len(rows) > most {
		return rows[:most], p.cut(list, most, len(rows))
	}
	return rows, nil
}

// Accept is nil unless a model's answer has an effect, which a person can then make their own.
func (s saying) Accept() *button {
	if choices := (corrected{query.Failure{Problem: s.Problem}, s.persons, s.Correction, s.readOnly}).Choices(); s.ByModel && len(choices) > 0 {
		return &choices[0]
	}
	return nil
}
