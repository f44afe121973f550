package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/ingest/event"
	"github.com/mcp-faultline/faultline/internal/redact"
	"github.com/mcp-faultline/faultline/internal/review"
	"github.com/mcp-faultline/faultline/internal/server/config"
)

type classifyCmd struct {
	Files   []string `arg:"" optional:"" name:"file" default:"-" help:"Files of events: one object, an array, or one a line. Standard input by default."`
	Format  string   `enum:"text,json" default:"text" help:"text, or json for one object a line."`
	Explain bool     `help:"Show the layers that were unwrapped and the rules that matched."`
	Config  string   `placeholder:"FILE" help:"YAML file with your own rules."`
	reviewerFlags
}

func (*classifyCmd) Help() string {
	return `Prints one verdict for each event, in order, with secrets removed. It needs no server.
A bare JSON-RPC response or tool result counts as an event.

Example:

  echo '{"error": "HTTP 429: retry in 20s"}' | faultline classify --explain`
}

func (c *classifyCmd) Run(ctx context.Context) error {
	return c.run(ctx, os.Stdin, os.Stdout, os.Stderr)
}

// loadClassifier reads a config file and compiles its rules.
func loadClassifier(path string) (config.Config, *classify.Classifier, error) {
	settings, err := config.Load(path)
	if err != nil {
		return settings, nil, err
	}
	classifier, err := classify.New(settings.Classify)
	if err != nil {
		return settings, nil, fmt.Errorf("%s: %w", path, err)
	}
	return settings, classifier, nil
}

func (c *classifyCmd) run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) error {
	settings, classifier, err := loadClassifier(c.Config)
	if err != nil {
		return err
	}
	model, err := c.model()
	if err != nil {
		return err
	}
	reviews := review.NewMemory(model)
	defer func() { warnOfReviewer(reviews.Err) }()
	reviewed := func(e classify.Evidence, v *classify.Verdict, private ...string) *review.Answer {
		return reviews.Review(ctx, classifier, e, v, private...)
	}
	p := verdictPrinter{classifyCmd: c, review: reviewed, classifier: classifier, reading: &settings.Ingest.Config, out: bufio.NewWriter(stdout), problems: stderr}
	for _, path := range c.Files {
		if path == "-" {
			err = p.printAll("standard input", stdin)
		} else {
			err = p.printFile(path)
		}
		if err != nil {
			break
		}
	}
	if err == nil && p.refused > 0 {
		err = fmt.Errorf("%d of %d events could not be read", p.refused, p.events)
	}
	return errors.Join(err, p.out.Flush())
}

type verdictPrinter struct {
	*classifyCmd
	review          func(e classify.Evidence, v *classify.Verdict, private ...string) *review.Answer
	classifier      *classify.Classifier
	reading         *emitter.Config
	out             *bufio.Writer
	problems        io.Writer
	events, refused int
}

func (p *verdictPrinter) printFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return p.printAll(path, file)
}

// flushingReader shows the verdicts so far before it waits for more input, as under tail -f.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(b []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.in.Read(b)
}

func (p *verdictPrinter) printAll(name string, in io.Reader) error {
	events := event.NewReader(flushingReader{in, p.out}, p.reading)
	for {
		e, err := events.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		p.events++
		if errors.As(err, &event.ItemError{}) {
			err = p.printRefusal(redact.Text(name + ": " + err.Error()))
		} else if err == nil {
			err = p.print(redact.Evidence(e.Evidence), e.Tenant, e.User)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
}

// printRefusal gives a bad event a line of JSON too, so that later verdicts still line up with their events.
func (p *verdictPrinter) printRefusal(problem string) error {
	p.refused++
	if p.Format == "json" {
		if err := p.printJSON(map[string]string{"error": problem}); err != nil {
			return err
		}
	}
	err := p.out.Flush()
	fmt.Fprintln(p.problems, problem)
	return err
}

func (p *verdictPrinter) print(e classify.Evidence, private ...string) error {
	var result struct {
		classify.Verdict
		Explanation *classify.Explanation `json:"explanation,omitempty"`
		ReviewedBy  string                `json:"reviewed_by,omitempty"`
		Reason      string                `json:"reason,omitempty"`
	}
	if p.Explain {
		result.Explanation = new(p.classifier.Explain(e))
		result.Verdict = result.Explanation.Verdict
	} else {
		result.Verdict = p.classifier.Classify(e)
	}
	if answer := p.review(e, &result.Verdict, private...); answer != nil {
		result.ReviewedBy, result.Reason = p.ReviewerModel, answer.Reason
	}
	if p.Format == "json" {
		return p.printJSON(result)
	}
	p.printVerdict(result.Verdict)
	p.printLine("reviewed by", result.ReviewedBy)
	p.printLine("its reason", result.Reason)
	if p.Explain {
		p.printExplanation(result.Explanation)
	}
	return nil
}

func (p *verdictPrinter) printJSON(value any) error {
	encoder := json.NewEncoder(p.out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (p *verdictPrinter) printVerdict(v classify.Verdict) {
	if v.Category == classify.OK {
		fmt.Fprintf(p.out, "%d. ok\n", p.events)
		return
	}
	fmt.Fprintf(p.out, "%d. %s (%s; action: %s; owner: %s)\n", p.events, v.Category, v.Disposition, v.Action, v.Owner)
	p.printLine("confidence", describeConfidence(v))
	p.printLine("message", v.Message)
	p.printLine("hint", v.Hint)
	if v.Status != 0 {
		p.printLine("status", strconv.Itoa(v.Status))
	}
	if v.RPCCode != nil {
		p.printLine("rpc code", strconv.Itoa(*v.RPCCode))
	}
	if v.RetryAfterSeconds != nil {
		p.printLine("retry after", strconv.FormatFloat(*v.RetryAfterSeconds, 'f', -1, 64)+" s")
	}
	p.printLine("fields", strings.Join(v.Details.Fields, ", "))
	p.printLine("scope", v.Details.RequiredScope)
	p.printLine("add-on", v.Details.RequiredAddon)
	p.printLine("request id", v.Details.RequestID)
}

func describeConfidence(v classify.Verdict) string {
	if v.Sure() {
		return fmt.Sprintf("%.0f%%, sure", 100*v.Confidence)
	}
	return fmt.Sprintf("%.0f%%, not sure: it may be %s", 100*v.Confidence, v.RunnerUp)
}

func (p *verdictPrinter) printExplanation(x *classify.Explanation) {
	p.printLine("template", x.Verdict.Template)
	p.printLine("fingerprint", x.Verdict.Fingerprint)
	p.printLine("basis", string(x.Verdict.Basis))
	p.printLine("layers", strings.Join(x.Layers, " > "))
	for _, passage := range x.Passages {
		p.printLine("found", passage.Role+": "+passage.Text)
	}
	p.printLine("signals", strings.Join(x.Signals, ", "))
	if x.Verdict.Stated != "" {
		p.printLine("stated", "the error itself says that it is "+string(x.Verdict.Stated))
	}
	if x.Verdict.Guessed {
		p.printLine("won", fmt.Sprintf("%s: the model, from the wording", x.Verdict.Category))
	}
	for _, rule := range x.Rules {
		label, text := "matched", fmt.Sprintf("%s %g: %s (%s)", rule.Category, rule.Score, rule.Name, rule.Source)
		if rule.Won {
			label = "won"
		} else if rule.Category == "" {
			label, text = "amended by", fmt.Sprintf("%s (%s)", rule.Name, rule.Source)
		}
		if rule.Words != "" {
			text += fmt.Sprintf(" on %q", rule.Words)
		}
		p.printLine(label, text)
	}
}

func (p *verdictPrinter) printLine(label, value string) {
	if value != "" {
		fmt.Fprintf(p.out, "   %-12s %s\n", label, value)
	}
}
