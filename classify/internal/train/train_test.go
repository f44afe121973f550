package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-faultline/faultline/classify"
)

func TestTheModelLearntTodaysLessons(t *testing.T) {
	c, err := classify.New(classify.Config{})
	if err != nil {
		t.Fatal(err)
	}
	lessons, err := readLessons("../../lessons")
	if err != nil {
		t.Fatal(err)
	}
	if learnt, err := os.ReadFile("../../model/lessons.sha256"); err != nil || string(learnt) != digestOf(c, lessons) {
		t.Errorf("the lessons, or how words are read, changed since the model was trained: see Training in docs/classifier.md (%v)", err)
	}
}

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// smallFolder has two lessons, and two files in which each of twelve projects calls a made-up word busy or timeout.
func smallFolder(t *testing.T) options {
	t.Helper()
	o := options{folder: t.TempDir()}
	writeFile(t, filepath.Join(o.folder, "lessons", "a.txt"), "# not_found\nNo such shelf\n# unknown\nCould not water the plants\n")
	writeFile(t, filepath.Join(o.folder, "model", "unread.txt"), "site0.example\n")
	for category, word := range map[string]string{"busy": "blorp", "timeout": "snarf"} {
		var lines strings.Builder
		for project := range 12 {
			fmt.Fprintf(&lines, `{"id":"%s-%d","source":"https://site%[2]d.example/a","event":{"error":"The hedgehog went %s"},"want":{"category":%[1]q}}`+"\r\n\r\n", category, project, word)
		}
		o.files = append(o.files, writeFile(t, filepath.Join(o.folder, category+".jsonl"), byteOrderMark+lines.String()))
	}
	return o
}

func TestItLearnsFromLabelledFilesTheSameWayEachTime(t *testing.T) {
	if testing.Short() {
		t.Skip("trains twice")
	}
	o := smallFolder(t)
	trainOnce := func() (written string) {
		var out strings.Builder
		if err := o.run(&out); err != nil {
			t.Fatal(err)
		}
		if scores := strings.Join(strings.Fields(out.String()), " "); !strings.Contains(scores, "busy.jsonl 12 100.0%") || !strings.Contains(scores, "unread 2 100.0%") {
			t.Errorf("got\n%s", &out)
		}
		for _, name := range []string{"weights.bin", "calibration.json"} {
			content, err := os.ReadFile(filepath.Join(o.folder, "model", name))
			if err != nil || len(content) == 0 {
				t.Fatalf("%s: %d bytes, %v", name, len(content), err)
			}
			written += string(content)
		}
		return written
	}
	first := trainOnce()
	if slices.Reverse(o.files); trainOnce() != first {
		t.Error("naming the files in another order gave another model")
	}
}

func TestFaultyFilesAreRefusedByCase(t *testing.T) {
	for content, want := range map[string]string{
		`{"event":{"error":"a"},"want":{"category":"slow"}}`:                    `case 1: want.category is "slow"`,
		`{"event":{"error":"a"},"want":{"category":"busy","also_ok":["slow"]}}`: `case 1: want.also_ok has "slow"`,
		`{"event":{"error":"a"},"want":{"category":"busy"}} {"`:                 "case 2: ",
		`{"event":{"error":"a"},"want":{"category":"busy"}}`:                    "at least 10 projects",
	} {
		o := smallFolder(t)
		o.files = []string{writeFile(t, filepath.Join(o.folder, "bad.jsonl"), content)}
		if err := o.run(io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}
