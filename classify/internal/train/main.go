// Command train fits the classifier's model to its lessons and to files of labelled failures.
// The same inputs give the same model. Run it from the top of the repository:
//
//	go run ./classify/internal/train [-dry-run] [-misses] FILE...
//
// It prints how well the model does on projects that it was not trained on. docs/classifier.md has the files' format.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/classify"
)

type options struct {
	folder         string // which holds lessons/ and model/
	files          []string
	dryRun, misses bool
}

func main() {
	var o options
	flag.StringVar(&o.folder, "folder", "classify", "the folder that holds lessons/ and model/")
	flag.BoolVar(&o.dryRun, "dry-run", false, "print the scores, and write nothing")
	flag.BoolVar(&o.misses, "misses", false, "list the misses, except those of the projects in model/unread.txt")
	flag.Parse()
	o.files = flag.Args()
	if err := o.run(os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func (o *options) run(out io.Writer) error {
	c, err := classify.New(classify.Config{})
	if err != nil {
		return err
	}
	lessons, err := readLessons(filepath.Join(o.folder, "lessons"))
	if err != nil {
		return err
	}
	cases, err := o.readCases()
	if err != nil {
		return err
	}
	result := train(c, lessons, cases)
	printScores(out, cases, result.answers, o.misses)
	if o.dryRun {
		return nil
	}
	calibration, err := json.Marshal(result.model)
	return errors.Join(err,
		o.write("weights.bin", result.weights),
		o.write("calibration.json", append(calibration, '\n')),
		o.write("lessons.sha256", []byte(digestOf(c, lessons))),
		o.write("sources.txt", []byte(strings.Join(projectsOf(cases), "\n")+"\n")))
}

// readCases reads the labelled files, in an order that does not depend on how they were named or listed.
func (o *options) readCases() ([]labelled, error) {
	list, err := os.ReadFile(filepath.Join(o.folder, "model", "unread.txt"))
	if err != nil {
		return nil, err
	}
	unread := strings.Fields(string(list))
	var cases []labelled
	for _, path := range o.files {
		more, err := readLabelled(path)
		if err != nil {
			return nil, err
		}
		for _, l := range more {
			l.file, l.isUnread = filepath.Base(path), slices.Contains(unread, l.project())
			cases = append(cases, l)
		}
	}
	if n := len(projectsOf(cases)); n < folds {
		return nil, fmt.Errorf("confidence is fitted on real failures: name labelled files with at least %d projects among them (found %d)", folds, n)
	}
	slices.SortStableFunc(cases, func(a, b labelled) int { return strings.Compare(a.Source+a.ID, b.Source+b.ID) })
	return cases, nil
}

func projectsOf(cases []labelled) []string {
	projects := map[string]bool{}
	for i := range cases {
		projects[cases[i].project()] = true
	}
	return slices.Sorted(maps.Keys(projects))
}

func (o *options) write(name string, content []byte) error {
	return os.WriteFile(filepath.Join(o.folder, "model", name), content, 0o600)
}
