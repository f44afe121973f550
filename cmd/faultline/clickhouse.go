package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcp-faultline/faultline/internal/guard"
	"github.com/mcp-faultline/faultline/internal/server/pipeline"
	"github.com/mcp-faultline/faultline/sink/engine"
)

type clickhouseCmd struct {
	dataDirFlag
	Addr string `help:"Where to listen for the native protocol." default:"127.0.0.1:9000" placeholder:"HOST:PORT"`
}

func (*clickhouseCmd) Help() string {
	return `When ready, it prints two URLs with their passwords: Faultline's, then a read-only one for Grafana.

Example:

	faultline clickhouse --data-dir ./data --addr 127.0.0.1:9000`
}

func (c *clickhouseCmd) Run(ctx context.Context) error {
	if !guard.IsLoopback(c.Addr) {
		return errors.New("the embedded ClickHouse has no TLS, and listens on loopback only; across machines, use a ClickHouse server")
	}
	e, err := engine.Start(ctx, pipeline.ClickHouseDir(c.DataDir), c.Addr)
	if err != nil {
		return unlessInterrupted(ctx, err)
	}
	defer e.Stop()
	fmt.Printf("%s\n%s\n", e.URL, e.ReaderURL)
	<-ctx.Done()
	return nil
}
