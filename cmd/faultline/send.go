package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/mcp-faultline/faultline/internal/client"
)

type sendCmd struct {
	Files []string `arg:"" name:"file" help:"OTLP as JSON or .pb, events, or an access log; .gz is fine, and - is standard input."`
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
	fmt.Printf("%d accepted, %d not about MCP, %d rejected\n", sent.Accepted, sent.Ignored, sent.Rejected)
	return rejection(sent)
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
				fmt.Fprintf(os.Stderr, "%s: %d items sent\n", file, u.Accepted+u.Ignored+u.Rejected)
			}
		}
		if err := u.File(ctx, file); err != nil {
			return u, err
		}
	}
	return u, nil
}

// rejection makes a command fail whose counts lack some of its input.
func rejection(u *client.Uploader) error {
	if u.Rejected > 0 {
		return fmt.Errorf("%d of %d items were rejected, and are not counted", u.Rejected, u.Accepted+u.Ignored+u.Rejected)
	}
	return nil
}
