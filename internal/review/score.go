package review

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/redact"
)

// A Case is an error with the categories that would be right for it.
type Case struct {
	Message string
	Right   []classify.Category
}

//go:embed cases.tsv
var casesFile string

// ShippedCases are model-written and model-labelled errors, in no rule's examples and no lesson.
func ShippedCases() (cases []Case) {
	for line := range strings.Lines(casesFile) {
		if categories, message, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			c := Case{Message: message}
			for category := range strings.SplitSeq(categories, ",") {
				c.Right = append(c.Right, classify.Category(category))
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// A Tally counts one way of judging. Swapped verdicts are wrong about whether to retry, or call a failure benign.
type Tally struct{ Right, Swapped int }

func (t *Tally) add(c Case, got classify.Category) {
	sameDisposition := func(right classify.Category) bool {
		return right.Disposition() == got.Disposition() || right == classify.Unknown
	}
	if slices.Contains(c.Right, got) {
		t.Right++
	} else if got != "" && got != classify.Unknown && !slices.ContainsFunc(c.Right, sameDisposition) {
		t.Swapped++
	}
}

// A Score compares a model with the built-in classifier on the same cases.
type Score struct {
	Cases, Unusable int
	// Together is the classifier with the model's answers where it is in doubt, as Faultline would use them.
	Classifier, Model, Together Tally
	// Mended and Broken count the verdicts that Together has right and the classifier wrong, and the reverse.
	Mended, Broken int
}

// Measure asks the model about every case, which takes as many requests. The daily limit does not apply.
func Measure(ctx context.Context, model *Model, classifier *classify.Classifier, cases []Case) (Score, error) {
	unlimited := *model
	unlimited.DailyLimit = len(cases) + 1
	memory, s := NewMemory(&unlimited), Score{Cases: len(cases)}
	for _, c := range cases {
		evidence := redact.Evidence(classify.Evidence{Error: c.Message, Failed: true})
		v := classifier.Classify(evidence)
		alone := v.Category
		answer := memory.ask(ctx, NewExample(classifier, evidence))
		if memory.Err != nil {
			return s, memory.Err
		}
		if answer == nil {
			s.Unusable, answer = s.Unusable+1, &Answer{}
		}
		if worthAsking(&v) {
			correction.ApplyAnswer(&v, answer.Category)
		}
		s.Classifier.add(c, alone)
		s.Model.add(c, answer.Category)
		s.Together.add(c, v.Category)
		if was, is := slices.Contains(c.Right, alone), slices.Contains(c.Right, v.Category); is && !was {
			s.Mended++
		} else if was && !is {
			s.Broken++
		}
	}
	return s, nil
}

// Conclusion says in plain words whether the model helps.
func (s Score) Conclusion() string {
	changed := fmt.Sprintf("it mends %d verdicts and breaks %d", s.Mended, s.Broken)
	// McNemar's test: under two standard deviations, the difference may be luck.
	lead := s.Mended - s.Broken
	switch {
	case lead < 0 || s.Together.Swapped > s.Classifier.Swapped:
		return fmt.Sprintf("This model does worse than the built-in classifier alone: %s, and %d are swapped in place of %d. Do not use it.", changed, s.Together.Swapped, s.Classifier.Swapped)
	case s.Model.Right < s.Classifier.Right:
		return "By itself this model does worse than the built-in classifier. Where that is in doubt " + changed + ", so expect little from it."
	case lead*lead <= 4*(s.Mended+s.Broken):
		return "There is no clear gain: " + changed + ", which may be luck."
	}
	return "This model helps: " + changed + "."
}

// Write prints the score under a title.
func (s Score) Write(w io.Writer, title string) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "%s (%d)\n  \tright\tswapped\n", title, s.Cases)
	row := func(name string, t Tally) {
		fmt.Fprintf(table, "  %s\t%d (%.0f%%)\t%d\n", name, t.Right, 100*float64(t.Right)/float64(s.Cases), t.Swapped)
	}
	row("The built-in classifier", s.Classifier)
	row("The model alone", s.Model)
	row("Both, as Faultline would use them", s.Together)
	if s.Unusable > 0 {
		fmt.Fprintf(table, "  %d of the model's answers could not be used.\n", s.Unusable)
	}
	fmt.Fprintf(table, "  %s\n\n", s.Conclusion())
	return table.Flush()
}
