package classify

import (
	"bytes"
	"strings"

	"github.com/mcp-faultline/faultline/classify/internal/phrase"
)

// withoutDenials blanks the clauses that rule a cause out, such as "not a rate limit", so that neither
// the rules nor the model take them for that cause. Every other word keeps its offset.
func withoutDenials(text string, tokens []phrase.Token, matches []phrase.Match) (kept string, found bool) {
	var blanked []byte
	for _, match := range matches {
		if match.Label != labelDenial || tokens[match.Start].Advice { // "check that it has not expired" denies nothing
			continue
		}
		if blanked == nil {
			blanked = []byte(text)
		}
		start := int(tokens[match.Start].Start)
		copy(blanked[start:], bytes.Repeat([]byte{' '}, clauseLength(text[start:])))
	}
	return string(blanked), blanked != nil
}

func clauseLength(s string) int {
	const longest = 120
	s = head(s, longest)
	if end := strings.IndexAny(s, ",;.:!?()\n—–\"`"); end >= 0 {
		s = s[:end]
	}
	for _, conjunction := range [...]string{" but ", " and ", " so ", " yet ", " - ", " sino ", " pero "} {
		s, _, _ = strings.Cut(s, conjunction)
	}
	if reason := strings.Index(s, " because "); reason > len("not") {
		return reason
	}
	return len(s)
}
