package main

import (
	"context"
	"io"
	"os"

	"github.com/mcp-faultline/faultline/internal/client"
)

type readyCmd struct {
	apiFlags
}

func (*readyCmd) Help() string {
	return "It asks /readyz, and prints the answer.\n\nExample:\n\n\tfaultline ready"
}

func (c *readyCmd) Run(ctx context.Context) error {
	server, err := c.api()
	if err != nil {
		return err
	}
	body, err := server.Do(ctx, client.Request{Path: "/readyz"})
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(os.Stdout, body)
	return err
}
