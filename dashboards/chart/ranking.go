package chart

import (
	"html/template"

	"github.com/mcp-faultline/faultline/dashboards"
)

// A Ranking compares named counts as horizontal bars.
type Ranking struct {
	// Whole is the count that fills a bar, unless a row is larger.
	Whole float64
	Rows  []Row
}

// A Row is one bar of a ranking.
type Row struct {
	// URL and Note may be empty.
	Name, URL, Note string
	Parts           []Part
}

// A Part is one colour's share of a bar.
type Part struct {
	dashboards.Series
	Count float64
}

// Total sums the parts.
func (r Row) Total() (total float64) {
	for _, part := range r.Parts {
		total += part.Count
	}
	return total
}

// HTML draws the ranking. Its legend names the parts that have a name.
func (r *Ranking) HTML() (template.HTML, error) {
	type piece struct {
		Swatch   string
		X, Width float64
	}
	type bar struct {
		Row
		Value  string
		Pieces []piece
	}
	var d struct {
		Whole  float64
		Bars   []bar
		Legend []reading
	}
	d.Whole = r.Whole
	listed := map[string]bool{"": true}
	for _, row := range r.Rows {
		b, x := bar{Row: row, Value: Number(row.Total(), dashboards.Count)}, 0.0
		for _, part := range row.Parts {
			if b.Pieces, x = append(b.Pieces, piece{Swatch(part.Colour), x, part.Count}), x+part.Count; part.Count > 0 && !listed[part.Name] {
				d.Legend, listed[part.Name] = append(d.Legend, reading{Name: part.Name, Swatch: Swatch(part.Colour)}), true
			}
		}
		d.Bars, d.Whole = append(d.Bars, b), max(d.Whole, x)
	}
	return render("ranking", d)
}
