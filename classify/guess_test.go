package classify

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
)

// None of these texts is a lesson.
func TestTheModelNamesCausesThatNoRuleKnows(t *testing.T) {
	for text, want := range map[string]Category{
		"The end comes before the start date": InvalidArguments,
		"Nobody goes by that nickname":        NotFound,
		"Ask the owner to let you in":         PermissionDenied,
		"We are swamped, try again soon":      Unavailable,
	} {
		x := defaults().Explain(Evidence{Error: text})
		if v := x.Verdict; v.Category != want || v.Basis != BasisText || !v.Guessed || x.Probability < leastForCategory {
			t.Errorf("%s: got %s by %s at %v, want %s by the model", text, v.Category, v.Basis, x.Probability, want)
		}
	}
}

func TestTheModelAbstains(t *testing.T) {
	for _, text := range []string{"Failed to archive the playlist", "Could not fetch the price list", "Error saving the settings", "zip zap", "The person said no"} {
		if v := defaults().Classify(Evidence{Error: text}); v.Category != Unknown {
			t.Errorf("%s: got %s by %s", text, v.Category, v.Basis)
		}
	}
}

func TestTheModelYields(t *testing.T) {
	c, err := configured("rules: [{text: swamped, category: busy, weight: 1}]")
	if err != nil {
		t.Fatal(err)
	}
	if v := c.Classify(Evidence{Error: "We are swamped, try again soon"}); v.Category != Busy {
		t.Errorf("a user's lightest rule lost to %s by %s", v.Category, v.Basis)
	}
	if v := defaults().Classify(Evidence{Error: "We are swamped, try again soon", HTTPStatus: 429}); v.Category != RateLimited {
		t.Errorf("a 429 lost to %s by %s", v.Category, v.Basis)
	}
}

func TestEveryFileOfLessonsNamesACategory(t *testing.T) {
	files, err := fs.ReadDir(lessons, "lessons")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if !slices.Contains(Categories(), Category(strings.TrimSuffix(file.Name(), ".txt"))) {
			t.Errorf("%s is never read", file.Name())
		}
	}
}
