package chart

import (
	_ "embed"
	"fmt"
	"html/template"
	"strings"

	"github.com/mcp-faultline/faultline/dashboards"
)

var (
	//go:embed chart.html
	templateSource string
	templates      = template.Must(template.New("").Parse(templateSource))
	//go:embed chart.css
	layout string
)

// Styles is the style sheet that charts need. The page sets --text, --muted, --line, --soft and --card.
var Styles = func() template.CSS {
	sheet := []byte(layout)
	for _, colour := range dashboards.Colours {
		sheet = fmt.Appendf(sheet, ".%s { --colour: %s }\n", Swatch(colour), colour)
	}
	return template.CSS(sheet)
}()

// Swatch is the class that sets --colour. Within it, an empty <i> shows the colour.
func Swatch(colour dashboards.Colour) string { return strings.Replace(string(colour), "#", "c", 1) }

// TermSwatch is the Swatch of a category, a disposition or an owner.
func TermSwatch(term string) string { return Swatch(dashboards.SeriesOf(term).Colour) }

func render(name string, data any) (template.HTML, error) {
	var b strings.Builder
	err := templates.ExecuteTemplate(&b, name, data)
	return template.HTML(b.String()), err
}
