package query

import (
	"fmt"
	"regexp"
	"strings"
)

var unsafeInString = regexp.MustCompile(`[^\pL\pN_. -]|--`)

// Quote makes an SQL string of any text. It escapes more than ClickHouse needs, since the
// driver and Grafana look for placeholders, macros and comments inside strings too.
func Quote(text string) string {
	return "'" + unsafeInString.ReplaceAllStringFunc(text, func(match string) (escaped string) {
		for _, b := range []byte(match) {
			escaped += fmt.Sprintf(`\x%02X`, b)
		}
		return escaped
	}) + "'"
}

// QuoteAll is the texts quoted, with commas between.
func QuoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Quote(text)
	}
	return strings.Join(quoted, ", ")
}

// Among is the condition that a column holds one of the names. With none, it is always true.
func Among(column string, names []string) string {
	if len(names) == 0 {
		return "true"
	}
	return column + " IN (" + QuoteAll(names) + ")"
}
