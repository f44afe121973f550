package report_test

import (
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/mcp-faultline/faultline/internal/report"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

var hostile = []string{
	`</text></svg><script>alert(1)</script><img src=x>`,
	"[a](http://example.com) ![b](c) www.example.com *d* `e` ``f",
	`a|b\|<img src=x>\\|c`,
	`=SUM(A1)`, ` @cmd`, `+1`, `-1`, `a;=SUM(A1)`, `a";"=1`,
	"\x1b]0;title\a\x1b[2J\u009b31m\u202e\r\n# heading",
	`it's ? {x:String} $1 \`,
}

// elements returns the names of a page's elements, and its text.
func elements(t *testing.T, page string) (names []string, text string) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	stacktest.Must(t, err)
	for node := range root.Descendants() {
		switch node.Type {
		case html.ElementNode:
			names = append(names, node.Data)
		case html.TextNode:
			text += node.Data
		}
	}
	return names, text
}

func TestTextStaysText(t *testing.T) {
	b := start(t)
	b.events(yesterday, 50, 1, fields{"server": "plain"})
	for _, text := range hostile {
		b.events(today, 2, 2, fields{"server": text, "tool": text, "gateway": text, "error": text})
	}
	b.Settle()
	r := b.fetch(theDay + "&by=tool&top=100")
	equal(t, "problems", len(r.Problems), len(hostile))
	// Ingest and the classifier tidy text, but the formats must not depend on that.
	for i, text := range hostile {
		r.Problems[i].Example.Message, r.Problems[i].Hint, r.New[i].Example.Message = text, hostile[0], text
		r.Groups[i].Name, r.Groups[i].Example = text, text
	}

	for _, format := range []string{"text", "json", "csv", "markdown", "html"} {
		steers := func(c rune) bool { return c != '\n' && unicode.In(c, unicode.Cc, unicode.Bidi_Control) }
		if out := written(t, r, format); strings.ContainsFunc(out, steers) || strings.Contains(out, "\n# heading") {
			t.Errorf("%s can steer a terminal: %q", format, out)
		}
	}

	var decoded report.Report
	stacktest.Must(t, json.Unmarshal([]byte(written(t, r, "json")), &decoded))
	equal(t, "groups from JSON", decoded.Groups, r.Groups)

	for _, comma := range ",;" {
		reader := csv.NewReader(strings.NewReader(written(t, r, "csv")))
		reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = comma, true, -1
		rows, err := reader.ReadAll()
		stacktest.Must(t, err)
		for _, cell := range slices.Concat(rows...) {
			if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
				t.Errorf("split at %c, the cell %q is a formula", comma, cell)
			}
		}
	}

	var rendered strings.Builder
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(renderer.WithUnsafe()))
	stacktest.Must(t, markdown.Convert([]byte(written(t, r, "markdown")), &rendered))
	for format, page := range map[string]string{"markdown": rendered.String(), "html": written(t, r, "html")} {
		names, text := elements(t, page)
		for _, name := range []string{"script", "img", "a", "em", "link"} {
			if slices.Contains(names, name) {
				t.Errorf("%s has a %s element:\n%s", format, name, page)
			}
		}
		for _, want := range hostile[:4] {
			if !strings.Contains(text, want) {
				t.Errorf("%s does not show %q", format, want)
			}
		}
		equal(t, format+" has tables", slices.Contains(names, "table"), true)
		equal(t, format+" has charts", slices.Contains(names, "svg"), format == "html")
	}
}
