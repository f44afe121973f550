package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/classify/internal/model"
)

type tally struct {
	cases, right, swapped int
	confidence            float64
}

func (t *tally) add(l *labelled, answer model.Answer) {
	t.cases, t.confidence = t.cases+1, t.confidence+float64(answer.Confidence)
	got := categories[answer.Class]
	sameSide := func(c classify.Category) bool { return c.Disposition() == got.Disposition() }
	switch want := l.Want.Category; {
	case l.accepts(got):
		t.right++
	case got != classify.Unknown && want != classify.Unknown && !sameSide(want) && !slices.ContainsFunc(l.Want.AlsoOK, sameSide):
		t.swapped++
	}
}

// printScores prints a row for each file, and rows by confidence for the projects that no rule was written for.
func printScores(out io.Writer, cases []labelled, answers []model.Answer, listMisses bool) {
	rows := map[string]*tally{}
	for i, answer := range answers {
		l := &cases[i]
		names := []string{l.file}
		if l.isUnread {
			names = append(names, "unread", "unread, "+band(answer.Confidence))
		} else if got := categories[answer.Class]; listMisses && !l.accepts(got) {
			fmt.Fprintf(out, "%s: want %s, got %s at %.2f\n", l.ID, l.Want.Category, got, answer.Confidence)
		}
		for _, name := range names {
			if rows[name] == nil {
				rows[name] = &tally{}
			}
			rows[name].add(l, answer)
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "cross-validated\tcases\tright\tswapped\tmean confidence")
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		t := rows[name]
		percent := 100 / float64(t.cases)
		fmt.Fprintf(table, "%s\t%d\t%.1f%%\t%.1f%%\t%.1f%%\n", name, t.cases, float64(t.right)*percent, float64(t.swapped)*percent, t.confidence*percent)
	}
	table.Flush()
}

func band(confidence float32) string {
	switch {
	case confidence >= classify.SureFrom:
		return "sure"
	case confidence >= 0.6:
		return "likely"
	}
	return "doubtful"
}
