package classify

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-faultline/faultline/classify/internal/linear"
)

var train = flag.Bool("train", false, "fit the model to the lessons, and write it to model/")

// A rule's example is the plain case, which the lessons' hard ones must not drown.
const exampleCopies = 4

type lesson struct {
	text  string
	class int
}

// readLessons reads files in which "# category" heads a list of errors, one a line, with \n for a line break.
func readLessons(t *testing.T) []lesson {
	t.Helper()
	paths, err := filepath.Glob("lessons/*.txt")
	if err != nil {
		t.Fatal(err)
	}
	var lessons []lesson
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		class := -1
		for i, line := range strings.Split(string(content), "\n") {
			if line = strings.TrimSpace(line); line == "" {
				continue
			}
			name, isHeading := strings.CutPrefix(line, "# ")
			if isHeading {
				class = Category(name).index()
			}
			if class < 0 {
				t.Fatalf("%s:%d: a heading must name a category, and come before the first lesson", path, i+1)
			}
			if !isHeading {
				lessons = append(lessons, lesson{strings.ReplaceAll(line, `\n`, "\n"), class})
			}
		}
	}
	return lessons
}

// samplesOf also returns a digest of the lessons as the model reads them, apart from the rules that
// they match: a rule that changed since training is still heard, by its weight.
func samplesOf(c *Classifier, lessons []lesson) (samples []linear.Sample, digest string) {
	t, sum := c.trials.Get().(*trial), sha256.New()
	for _, l := range lessons {
		if c.judge(t, &Evidence{Error: l.text}); t.words >= leastWords {
			c.gather(t)
			samples = append(samples, linear.Sample{Features: slices.Clone(t.features), Prior: slices.Clone(t.odds), Class: l.class})
			fmt.Fprintln(sum, l.class, t.wording)
		}
	}
	return samples, fmt.Sprintf("%x\n", sum.Sum(nil))
}

// examplesOf returns the rules' examples that need nothing but their text.
func examplesOf(c *Classifier) []lesson {
	var lessons []lesson
	for i := range c.rules {
		if r := &c.rules[i]; !r.isFinal && r.Category != "" && len(r.Status)+len(r.RPCCode) == 0 {
			for _, example := range r.Examples {
				lessons = append(lessons, lesson{example.Error, r.class})
			}
		}
	}
	return lessons
}

// variationsOf teaches what the taxonomy says of wrapping: words that name no cause change
// nothing, neither before another error nor beside a status.
func variationsOf(c *Classifier, lessons []lesson) []lesson {
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // a fixed choice, not a secret
	wrappers := slices.DeleteFunc(slices.Clone(lessons), func(l lesson) bool {
		return l.class != Unknown.index() || strings.ContainsAny(l.text, "{\n0123456789")
	})
	statuses := []int{400, 400, 401, 402, 403, 403, 404, 408, 409, 413, 422, 429, 500, 500, 502, 503, 504}
	forms := []string{"%[1]s: HTTP %[2]d", "%[1]s (status %[2]d)", "%[1]s: %[2]d %[3]s", "%[1]s: Request failed with status code %[2]d", "Error %[2]d: %[1]s"}
	var variations []lesson
	for _, wrapper := range slices.Repeat(wrappers, 2) {
		status := statuses[random.IntN(len(statuses))]
		text := fmt.Sprintf(forms[random.IntN(len(forms))], wrapper.text, status, http.StatusText(status))
		variations = append(variations, lesson{text, c.Classify(Evidence{HTTPStatus: status}).Category.index()})
	}
	for _, l := range lessons {
		if wrapper := wrappers[random.IntN(len(wrappers))].text; !strings.ContainsAny(wrapper, ".:") {
			variations = append(variations, lesson{wrapper + ": " + l.text, l.class})
		}
	}
	return variations
}

func TestTheModelLearntTodaysLessons(t *testing.T) {
	const weightsFile, digestFile = "model/weights.bin", "model/lessons.sha256"
	c, lessons := defaults(), readLessons(t)
	samples, digest := samplesOf(c, lessons)
	if *train {
		more, _ := samplesOf(c, append(slices.Repeat(examplesOf(c), exampleCopies), variationsOf(c, lessons)...))
		for path, content := range map[string][]byte{weightsFile: linear.Train(append(samples, more...), len(taxonomy)), digestFile: []byte(digest)} {
			if err := os.WriteFile(path, content, 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	if learnt, err := os.ReadFile(digestFile); err != nil || string(learnt) != digest {
		t.Errorf("the lessons, or how words are read, changed since the model was trained: run go generate ./classify (%v)", err)
	}
}
