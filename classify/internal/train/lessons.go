package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/classify"
)

// A lesson is an error's text that was written to teach its category.
type lesson struct {
	text     string
	category classify.Category
}

// readLessons reads files in which "# category" heads a list of errors, one a line, with \n for a line break.
// They are sorted, so that moving one to another file changes nothing.
func readLessons(folder string) ([]lesson, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.txt"))
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("there are no lessons in %s: run this from the top of the repository", folder)
	}
	var lessons []lesson
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var category classify.Category
		for i, line := range strings.Split(strings.TrimPrefix(string(content), byteOrderMark), "\n") {
			if line = strings.TrimSpace(line); line == "" {
				continue
			}
			name, isHeading := strings.CutPrefix(line, "# ")
			if isHeading {
				category = classify.Category(name)
			}
			if classOf(category) < 0 {
				return nil, fmt.Errorf("%s:%d: a heading must name a category, and come before the first lesson", path, i+1)
			}
			if !isHeading {
				lessons = append(lessons, lesson{strings.ReplaceAll(line, `\n`, "\n"), category})
			}
		}
	}
	slices.SortFunc(lessons, func(a, b lesson) int { return strings.Compare(a.text+string(a.category), b.text+string(b.category)) })
	return lessons, nil
}

// variationsOf teaches what the taxonomy says of wrapping: words that name no cause change
// nothing, neither before another error nor beside a status.
func variationsOf(c *classify.Classifier, lessons []lesson) []lesson {
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // a fixed choice, not a secret
	wrappers := slices.DeleteFunc(slices.Clone(lessons), func(l lesson) bool {
		return l.category != classify.Unknown || strings.ContainsAny(l.text, "{\n0123456789")
	})
	if len(wrappers) == 0 {
		return nil
	}
	statuses := []int{400, 400, 401, 402, 403, 403, 404, 408, 409, 413, 422, 429, 500, 500, 502, 503, 504}
	forms := []string{"%[1]s: HTTP %[2]d", "%[1]s (status %[2]d)", "%[1]s: %[2]d %[3]s", "%[1]s: Request failed with status code %[2]d", "Error %[2]d: %[1]s"}
	var variations []lesson
	for _, wrapper := range slices.Repeat(wrappers, 2) {
		status := statuses[random.IntN(len(statuses))]
		text := fmt.Sprintf(forms[random.IntN(len(forms))], wrapper.text, status, http.StatusText(status))
		variations = append(variations, lesson{text, categories[c.Case(classify.Evidence{HTTPStatus: status}).Ruled]})
	}
	for _, l := range lessons {
		if wrapper := wrappers[random.IntN(len(wrappers))].text; !strings.ContainsAny(wrapper, ".:") {
			variations = append(variations, lesson{wrapper + ": " + l.text, l.category})
		}
	}
	return variations
}
