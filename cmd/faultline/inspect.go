package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/ingest/event"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/server/config"
)

type inspectCmd struct {
	Files   []string `arg:"" name:"file" help:"Anything that send takes; - is standard input."`
	Config  string   `help:"A YAML file with your profiles and attribute names." type:"existingfile" placeholder:"FILE"`
	General bool     `help:"Leave the built-in profiles out."`
}

func (*inspectCmd) Help() string {
	return `For each kind of record, it says which profile read it, what it took from which key, and what it ignored. It needs no server, and prints the names of keys but not their values.

Example:

	faultline inspect gateway.log --config faultline.yaml`
}

func (c *inspectCmd) Run(ctx context.Context) error { return c.run(ctx, os.Stdout) }

func (c *inspectCmd) run(ctx context.Context, stdout io.Writer) error {
	settings, err := config.Load(c.Config)
	if err != nil {
		return err
	}
	settings.Ingest.NoBuiltIn = c.General
	inspector := ingest.NewInspector(settings.Ingest)
	read, err := uploadFiles(ctx, inspector.Accept, c.Files)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(stdout)
	for _, f := range inspector.Findings() {
		printFindings(out, f)
	}
	fmt.Fprintln(out, score(read))
	return errors.Join(out.Flush(), rejection(read))
}

var fates = map[ingest.Fate]string{
	ingest.NotUnderstood: "NOT UNDERSTOOD, though like a tool call",
	ingest.ToolCall:      "about tool calls",
	ingest.AgentsTool:    "an agent's tools, which count only where another record shows an MCP call",
	ingest.OtherRequest:  "other MCP requests",
	ingest.OnlyEvidence:  "no calls, but evidence about them",
	ingest.Unrelated:     "not about a call",
}

func printFindings(out io.Writer, f ingest.Findings) {
	noun := map[observation.Signal]string{observation.Span: "span", observation.Log: "log record", observation.Event: "event"}[f.Signal]
	if f.Records != 1 {
		noun += "s"
	}
	if f.Source != "" && f.Source != f.Emitter {
		noun += " from " + f.Source
	}
	fmt.Fprintf(out, "%d %s: %s\n", f.Records, noun, fates[f.Fate])
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(out, "  %-12s %s\n", label, text)
		}
	}
	if f.Fate != ingest.Unrelated && f.Fate != ingest.NotUnderstood {
		line("read by", readerOf(f.Emitter))
		line("failed", fmt.Sprint(f.Failed))
	}
	if f.Fate == ingest.ToolCall {
		line("tool errors", toolErrors(f))
		line("hides", f.Hides)
	}
	for i, t := range f.Took {
		line(map[bool]string{true: "took"}[i == 0], fmt.Sprintf("%-14s from %s", t.Field, t.Key))
	}
	line("ignored", strings.Join(f.Ignored, ", "))
	line("to count all", f.Profile)
	fmt.Fprintln(out)
}

func readerOf(name string) string {
	switch name {
	case emitter.General:
		return "the general reader, by what the keys mean"
	case emitter.Conventional:
		return "the general reader, by OpenTelemetry's conventions"
	case event.Emitter:
		return "Faultline's own format"
	}
	return "the profile " + name
}

func toolErrors(f ingest.Findings) string {
	unseen := f.Blind
	if f.ToolErrors == 0 {
		unseen += f.Unproven
	}
	if unseen == 0 {
		return "would be seen"
	}
	text := fmt.Sprintf("MAY BE HIDDEN among %d successes", unseen)
	if fix := emitter.Fixes()[f.Emitter]; fix != "" {
		text += ": " + fix
	}
	return text
}
