package report

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/mattn/go-runewidth"
)

func (d document) text(b *bytes.Buffer) {
	fmt.Fprintf(b, "%s\n%s\n\n", d.Title, d.Scope)
	for _, line := range d.Lead {
		fmt.Fprintln(b, line)
	}
	if len(d.Caveats) > 0 {
		b.WriteByte('\n')
	}
	for _, line := range d.Caveats {
		fmt.Fprintln(b, "!", line)
	}
	for _, s := range d.Sections {
		fmt.Fprintf(b, "\n%s\n", strings.ToUpper(s.Title))
		if s.Remark != nil {
			fmt.Fprintln(b, s.Remark)
		}
		s.textTable(b)
		for _, c := range s.Cards {
			fmt.Fprintf(b, "\n%2d. %s (%s)\n", c.Rank, c.Title, c.Disposition)
			for _, f := range c.Facts {
				fmt.Fprintf(b, "    %-9s %s\n", f.Label, f.Text)
			}
		}
	}
}

// maxPadding keeps one long name from pushing every row off the screen.
const maxPadding = 48

func (s section) textTable(b *bytes.Buffer) {
	if len(s.Rows) == 0 {
		return
	}
	rows, widths := [][]phrase{nil}, make([]int, len(s.Columns))
	for _, c := range s.Columns {
		rows[0] = append(rows[0], say(c.Title))
	}
	rows = append(rows, s.Rows...)
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(maxPadding, runewidth.StringWidth(cell.String())))
		}
	}
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			fill := runewidth.FillRight
			if s.Columns[i].Numeric {
				fill = runewidth.FillLeft
			}
			line += "  " + fill(cell.String(), widths[i])
		}
		fmt.Fprintln(b, strings.TrimRight(line, " "))
	}
}

func (d document) markdown(b *bytes.Buffer) {
	fmt.Fprintf(b, "# %s\n\n%s\n\n", d.Title, d.Scope.markdown())
	for _, line := range d.Lead {
		fmt.Fprintln(b, "-", line.markdown())
	}
	if len(d.Caveats) > 0 {
		b.WriteByte('\n')
	}
	for _, line := range d.Caveats {
		fmt.Fprintln(b, "> -", line.markdown())
	}
	for _, s := range d.Sections {
		fmt.Fprintf(b, "\n## %s\n", s.Title)
		if s.Remark != nil {
			fmt.Fprintf(b, "\n%s\n", s.Remark.markdown())
		}
		s.markdownTable(b)
		for _, c := range s.Cards {
			fmt.Fprintf(b, "\n### %d. %s\n\n", c.Rank, say(c.Title, " (", c.Disposition, ")").markdown())
			for _, f := range c.Facts {
				fmt.Fprintf(b, "- **%s:** %s\n", f.Label, f.Text.markdown())
			}
		}
	}
}

// A table is split at its pipes before code spans are read. Renderers disagree on
// whether a backslash can escape a backslash there, so any before a pipe are doubled.
var pipe = regexp.MustCompile(`(\\*)\|`)

func (s section) markdownTable(b *bytes.Buffer) {
	if len(s.Rows) == 0 {
		return
	}
	titles, rules := "|", "|"
	for _, c := range s.Columns {
		titles += " " + c.Title + " |"
		if c.Numeric {
			rules += "--:|"
		} else {
			rules += "---|"
		}
	}
	fmt.Fprintf(b, "\n%s\n%s\n", titles, rules)
	for _, row := range s.Rows {
		for _, cell := range row {
			fmt.Fprintf(b, "| %s ", pipe.ReplaceAllString(cell.markdown(), `$1$1\|`))
		}
		b.WriteString("|\n")
	}
}

// markup leaves alone an underscore inside a word, which starts no emphasis.
var markup = regexp.MustCompile("[\\\\`*\\[\\]<>&~]|\\b_|_\\b")

// markdown puts foreign text in code spans. Escaping would not do: hosts still
// make links of bare addresses, and notify whoever is @mentioned.
func (p phrase) markdown() string {
	var b strings.Builder
	for _, w := range p {
		switch {
		case !w.Foreign:
			b.WriteString(markup.ReplaceAllString(w.Text, `\$0`))
		case strings.Contains(w.Text, "`"):
			fence := "``"
			for strings.Contains(w.Text, fence) {
				fence += "`"
			}
			b.WriteString(fence + " " + w.Text + " " + fence)
		case w.Text != "":
			b.WriteString("`" + w.Text + "`")
		}
	}
	return b.String()
}
