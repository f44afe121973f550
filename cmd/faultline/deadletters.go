package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/queue"
)

type deadLettersCmd struct {
	List   listLettersCmd   `cmd:"" default:"withargs" help:"Show what could not be stored, and why."`
	Replay replayLettersCmd `cmd:"" help:"Queue every dead letter again."`
}

func (*deadLettersCmd) Help() string { return "Example:\n\n\tfaultline dead-letters list" }

type listLettersCmd struct {
	Format string `help:"text, or json for one letter a line with its data in base64." enum:"text,json" default:"text"`
	apiFlags
}

func (*listLettersCmd) Help() string {
	return "It takes the read token. Letters are kept for 30 days.\n\nExample:\n\n\tfaultline dead-letters list --format json"
}

func (c *listLettersCmd) Run(ctx context.Context) error {
	server, err := c.api()
	if err != nil {
		return err
	}
	body, err := server.Do(ctx, client.Request{Path: "/api/v1/dead-letters"})
	if err != nil {
		return err
	}
	defer body.Close()
	if c.Format == "json" {
		_, err := io.Copy(os.Stdout, body)
		return err
	}
	for letters, count := json.NewDecoder(body), 0; ; count++ {
		var letter queue.DeadLetter
		if err := letters.Decode(&letter); errors.Is(err, io.EOF) {
			fmt.Fprintln(os.Stderr, "dead letters:", count)
			return nil
		} else if err != nil {
			return err
		}
		fmt.Printf("%s  %s  %d bytes  %q\n", letter.Time.UTC().Format(time.RFC3339), letter.Subject, len(letter.Data), letter.Reason)
	}
}

type replayLettersCmd struct {
	ingestFlags
}

func (*replayLettersCmd) Help() string {
	return "It takes an ingest token. What still cannot be stored becomes a dead letter again.\n\nExample:\n\n\tfaultline dead-letters replay"
}

func (c *replayLettersCmd) Run(ctx context.Context) error {
	server, err := c.ingest()
	if err != nil {
		return err
	}
	var answer struct{ Replayed int }
	if err := server.JSON(ctx, client.Request{Method: http.MethodPost, Path: "/v1/dead-letters/replay"}, &answer); err != nil {
		return err
	}
	fmt.Println("replayed:", answer.Replayed)
	return nil
}
