package classify

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"sync"
	"time"

	"github.com/mcp-faultline/faultline/classify/internal/phrase"
	"go.yaml.in/yaml/v3"
)

//go:embed rules
var ruleFiles embed.FS

// A ruleFile is a user's config, and the parts of a language that only built-in files describe.
type ruleFile struct {
	Config    `yaml:",inline"`
	Fillers   List[string]      `yaml:"fillers"`
	Spellings map[string]string `yaml:"spellings"`
	Pairs     map[string]string `yaml:"pairs"`
	Reporting List[string]      `yaml:"reporting"`
	Advising  List[string]      `yaml:"advising"`
	// Glossary maps English words to their translations, so that the model can apply what it learnt in English.
	Glossary map[string]List[string] `yaml:"glossary"`
	// Units maps a length of time to its names.
	Units map[time.Duration]List[string] `yaml:"units"`
	// Statuses and Waits are phrases whose number is an HTTP status, or a time to wait.
	Statuses List[string] `yaml:"statuses"`
	Waits    List[string] `yaml:"waits"`
	// ImpliedWaits give a wait only to a failure that is retryable anyway.
	ImpliedWaits List[string] `yaml:"implied_waits"`
	// Demands are phrases that start with an allowance and end with the amount asked for.
	Demands List[string] `yaml:"demands"`
	// Attempts are phrases that the object of a failed action follows.
	Attempts List[string] `yaml:"attempts"`
	// Denials are phrases that start a clause which rules a cause out.
	Denials List[string] `yaml:"denials"`
	// Retryable and NotRetryable are phrases by which an error gives its own disposition.
	Retryable    List[string] `yaml:"retryable"`
	NotRetryable List[string] `yaml:"not_retryable"`
}

// A rulebook is all the built-in files together.
type rulebook struct {
	language   phrase.Language
	glossary   map[string][]string
	units      map[string]time.Duration
	statements map[int32][]string // the phrases that state a fact, by label
	rules      []Rule
}

var builtIn = sync.OnceValues(func() (*rulebook, error) {
	book := &rulebook{
		language:   phrase.Language{Spellings: map[string]string{}, Pairs: map[string]string{}, Ideas: map[string][]string{}},
		statements: map[int32][]string{},
		glossary:   map[string][]string{},
		units:      map[string]time.Duration{},
	}
	return book, fs.WalkDir(ruleFiles, "rules", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return book.load(path)
	})
})

func (b *rulebook) load(path string) error {
	content, err := ruleFiles.ReadFile(path)
	if err != nil {
		return err
	}
	var file ruleFile
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	l := &b.language
	l.Fillers = append(l.Fillers, file.Fillers...)
	l.Reporting = append(l.Reporting, file.Reporting...)
	l.Advising = append(l.Advising, file.Advising...)
	maps.Copy(l.Pairs, file.Pairs)
	maps.Copy(l.Spellings, file.Spellings)
	for name, wordings := range file.Ideas {
		l.Ideas[name] = append(l.Ideas[name], wordings...)
	}
	for english, wordings := range file.Glossary {
		b.glossary[english] = append(b.glossary[english], wordings...)
	}
	for length, names := range file.Units {
		l.Ideas["time_unit"] = append(l.Ideas["time_unit"], names...)
		for _, name := range names {
			b.units[name] = length
		}
	}
	for label, phrases := range map[int32][]string{
		labelStatus: file.Statuses, labelWait: file.Waits, labelImpliedWait: file.ImpliedWaits, labelDemand: file.Demands,
		labelAttempt: file.Attempts, labelRetryable: file.Retryable, labelNotRetryable: file.NotRetryable, labelDenial: file.Denials,
	} {
		b.statements[label] = append(b.statements[label], phrases...)
	}
	for _, r := range file.Rules {
		r.file = path
		b.rules = append(b.rules, r)
	}
	return nil
}
