package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/mcp-faultline/faultline/internal/demo"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/server/pipeline"
)

type demoCmd struct {
	// FAULTLINE_URL may be set for send or report, and must not aim made-up calls at a real server.
	URL string `help:"Start no server, and send the traffic to this OTLP/HTTP address. It stays in that server's counts." placeholder:"URL" env:"FAULTLINE_DEMO_URL"`
	clientFlags
	listenFlags
}

func (*demoCmd) Help() string {
	return `Loads a day of history and then sends live calls, among them a 429 and a 402 incident
that come back every hour. The data is removed on exit.

Example:

	faultline demo`
}

func (c *demoCmd) Run(ctx context.Context) error {
	if c.URL != "" {
		target, err := c.client(c.URL)
		if err != nil {
			return err
		}
		target.Patience = 10 * time.Minute
		return unlessInterrupted(ctx, demo.Run(ctx, target.Accept, demo.History))
	}

	options, err := c.options()
	if err != nil {
		return err
	}
	if options.DataDir, err = os.MkdirTemp("", "faultline-demo-"); err != nil {
		return err
	}
	defer os.RemoveAll(options.DataDir)
	options.Roles, options.NATS.MaxBytes = pipeline.Roles{Ingest: true, Worker: true, UI: true}, 256<<20
	s, err := server.Start(ctx, options)
	if err != nil {
		return unlessInterrupted(ctx, err)
	}
	defer s.Stop()
	announce(os.Stderr, s)
	fmt.Fprint(os.Stderr, "The traffic is made up. Alerts on a 429 and a 402 incident will fire within a minute. Ctrl-C stops, and removes the data.\n\n")
	return unlessInterrupted(ctx, demo.Run(ctx, s.Receiver.Accept, demo.History))
}
