package report

import (
	"bytes"
	_ "embed"
	"html/template"

	"github.com/mcp-faultline/faultline/dashboards/chart"
)

//go:embed report.html
var pageSource string

var page = template.Must(template.New("report").Funcs(template.FuncMap{"swatch": chart.TermSwatch}).Parse(pageSource))

type tile struct{ Label, Value, Note string }

func (w writer) html(b *bytes.Buffer) error {
	return page.Execute(b, struct {
		document
		Tiles   []tile
		Figures []figure
		Styles  template.CSS
	}{w.document(), w.tiles(), w.figures(), chart.Styles})
}

func (w writer) tiles() []tile {
	tiles := []tile{
		{Label: "Calls", Value: number(w.Calls)},
		{Label: "Failures", Value: number(w.Failures)},
		{Label: "Failure rate", Value: rate(w.FailureRate, w.Visibility), Note: Group{Summary: w.Summary, Visibility: w.Visibility}.note()},
		{Label: "People affected", Value: w.People.headcount()},
		{Label: "Cause known", Value: nothing, Note: "of failures"},
	}
	if failures := float64(w.Failures); failures > 0 {
		tiles[4].Value = percent(float64(w.Sure) / failures)
		tiles[4].Note = percent(float64(w.Likely)/failures) + " likely, " + optionalPercent(w.UnknownShare) + " unknown"
	}
	if w.People.Callers == 0 && w.Failures > 0 {
		tiles[3].Note = "callers not known"
	}
	if p := w.Previous; p != nil {
		tiles[0].Note, tiles[1].Note = number(p.Calls)+" before", number(p.Failures)+" before"
		if tiles[2].Note == "" {
			tiles[2].Note = rate(p.FailureRate, p.Visibility) + " before"
		}
	}
	return tiles
}
