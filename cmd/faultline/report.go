package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/report"
	"github.com/mcp-faultline/faultline/internal/server/config"
	"github.com/mcp-faultline/faultline/internal/server/pipeline"
)

type reportCmd struct {
	Files  []string `arg:"" optional:"" name:"file" help:"OTLP as JSON or .pb, events, or an access log; .gz is fine, and - is standard input."`
	Format string   `help:"One of text, json, csv, markdown and html." enum:"text,json,csv,markdown,html" default:"text"`
	By     string   `help:"Break down by one of ${enum}." enum:"${report_by}" default:"server"`
	Top    *int     `help:"How long each list may be. The default is 10, and every row for csv." placeholder:"N"`

	Since    string `help:"An age such as 90m or 7d, a date, or a time. The default is a day before the end, or the start of the files." placeholder:"WHEN" group:"Period"`
	Until    string `help:"Where the period ends, itself left out. The default is now, or the end of the files." placeholder:"WHEN" group:"Period"`
	Timezone string `help:"The zone of dates, days and printed times, such as Europe/Madrid." default:"UTC" group:"Period"`

	filterFlags
	apiFlags `group:"Without files"`

	Config       string `help:"A YAML file of rules, sources and attribute names." type:"existingfile" placeholder:"FILE" group:"With files"`
	PseudonymKey string `help:"The key that turns addresses into pseudonyms. Without one they differ from run to run. Set it in the environment." placeholder:"KEY" group:"With files"`
	reviewerFlags
}

func (*reportCmd) Help() string {
	return `It asks a running server. With files, it runs them through the same pipeline on a throwaway store, whatever their age.

Examples:

	faultline report traces.jsonl
	faultline report --since 7d --by tool --timezone Europe/Madrid --format html > week.html`
}

func (c *reportCmd) Run(ctx context.Context) error {
	request, err := report.ParseRequest(c.params(), time.Now())
	if err != nil {
		return err
	}
	if len(c.Files) == 0 {
		server, err := c.api()
		if err != nil {
			return err
		}
		var result report.Report
		if err := server.JSON(ctx, client.Request{Path: report.Path, Params: c.params()}, &result); err != nil {
			return err
		}
		return result.Write(os.Stdout, c.Format)
	}
	// The store is gone before anything is printed: a closed pipe ends the process.
	result, sent, err := c.fromFiles(ctx, request)
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	if err != nil {
		return err
	}
	return errors.Join(result.Write(os.Stdout, c.Format), rejection(sent))
}

func (c *reportCmd) params() url.Values {
	params := c.filterFlags.params()
	maps.Copy(params, url.Values{"by": {c.By}, "since": {c.Since}, "until": {c.Until}, "timezone": {c.Timezone}})
	if c.Top != nil {
		params.Set("top", strconv.Itoa(*c.Top))
	} else if c.Format == "csv" {
		params.Set("top", strconv.Itoa(report.MaxTop))
	}
	return params
}

func (c *reportCmd) fromFiles(ctx context.Context, request report.Request) (_ *report.Report, _ *client.Uploader, err error) {
	for _, file := range c.Files {
		if info, err := os.Stat(file); file != "-" && err != nil {
			return nil, nil, fmt.Errorf("%s: %w", file, errors.Unwrap(err))
		} else if file != "-" && info.IsDir() {
			return nil, nil, fmt.Errorf("%s is a directory; name the files in it", file)
		}
	}
	model, err := c.model()
	if err != nil {
		return nil, nil, err
	}
	o := pipeline.Options{Roles: pipeline.Roles{Ingest: true, Worker: true}, PseudonymKey: c.PseudonymKey, Recording: true}
	o.NATS.MaxBytes = 256 << 20
	if o.Config, err = config.Load(c.Config); err != nil {
		return nil, nil, err
	}
	if o.DataDir, err = os.MkdirTemp("", "faultline-report-"); err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(o.DataDir)
	p, err := pipeline.Start(ctx, o)
	if err != nil {
		return nil, nil, err
	}
	defer p.Stop()

	// Ctrl-C does not end a read of standard input, so the clean-up cannot wait for one.
	var uploaded *client.Uploader
	done := make(chan error, 1)
	go func() {
		var err error
		uploaded, err = uploadFiles(ctx, waitingForRoom(p.Receiver), c.Files)
		done <- err
	}()
	select {
	case err = <-done:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		return nil, nil, err
	}
	if err := p.Drain(ctx); err != nil {
		return nil, nil, err
	}
	if model != nil {
		warnOfReviewer(p.ReviewOnce(ctx, model))
	}
	if request.Book, err = p.Book(ctx); err != nil {
		return nil, nil, err
	}
	request.Recording, request.Now = true, time.Now().In(request.Now.Location())
	result, err := report.Build(ctx, p.Store, request)
	return result, uploaded, err
}

// waitingForRoom retries while the queue is full, since files are read faster than they are stored.
func waitingForRoom(receiver *ingest.Receiver) client.Target {
	return func(ctx context.Context, request ingest.Request) (result ingest.Result, err error) {
		err = pause.Backoff{First: 50 * time.Millisecond, Longest: 200 * time.Millisecond, Patience: 2 * time.Minute}.Retry(ctx, func() (_ bool, err error) {
			result, err = receiver.Accept(ctx, request)
			return ingest.IsTemporary(err), err
		})
		return result, err
	}
}
