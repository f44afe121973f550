package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/mcp-faultline/faultline/internal/client"
)

type sendCmd struct {
	Files []string `arg:"" name:"file" help:"OTLP as JSON or .pb, events, a JSON or text log, or CSV; .gz is fine, and - is standard input."`
	ingestFlags
}

func (*sendCmd) Help() string {
	return `Sending a file twice counts it once.

Example:

	faultline send traces.jsonl events.json`
}

func (c *sendCmd) Run(ctx context.Context) error {
	server, err := c.ingest()
	if err != nil {
		return err
	}
	sent, err := uploadFiles(ctx, server.Accept, c.Files)
	if err != nil {
		return err
	}
	fmt.Println(score(sent))
	return rejection(sent)
}

func score(u *client.Uploader) string {
	text := fmt.Sprintf("%d accepted, %d not about MCP, %d rejected", u.Accepted, u.Ignored, u.Rejected)
	if u.Unread > 0 {
		text += fmt.Sprintf(", %d not understood", u.Unread)
	}
	return text
}

// uploadFiles shows progress and the first problems on standard error.
func uploadFiles(ctx context.Context, target client.Target, files []string) (*client.Uploader, error) {
	const maxProblems = 20
	problems, shown := 0, time.Now()
	u := &client.Uploader{Target: target, Problem: func(err error) {
		if problems++; problems <= maxProblems {
			fmt.Fprintln(os.Stderr, err)
		}
	}}
	for _, file := range files {
		u.Progress = func() {
			if time.Since(shown) > time.Second {
				shown = time.Now()
				fmt.Fprintf(os.Stderr, "%s: %d items read\n", file, u.Items())
			}
		}
		if err := u.File(ctx, file); err != nil {
			return u, err
		}
	}
	if u.Ignored > 0 && u.Ignored == u.Items() {
		fmt.Fprintln(os.Stderr, "No record was about an MCP call.")
	}
	if u.Unread > 0 {
		fmt.Fprintf(os.Stderr, "Records that look like tool calls and were not understood: %d. faultline inspect shows their keys.\n", u.Unread)
	}
	if u.Zoneless > 0 {
		fmt.Fprintf(os.Stderr, "Times without a zone, which were taken for UTC: %d.\n", u.Zoneless)
	}
	return u, nil
}

// rejection makes a command fail whose counts lack some of its input.
func rejection(u *client.Uploader) error {
	if u.Rejected > 0 {
		return fmt.Errorf("%d of %d items were rejected, and are not counted", u.Rejected, u.Items())
	}
	return nil
}
