package main

import (
	"context"
	"io"
	"net/http"
	"os"
)

type readyCmd struct {
	URL string `help:"The server's UI address." default:"http://127.0.0.1:4380"`
	clientFlags
}

func (*readyCmd) Help() string {
	return "It asks /readyz, and prints the answer.\n\nExample:\n\n\tfaultline ready"
}

func (c *readyCmd) Run(ctx context.Context) error {
	body, err := c.call(ctx, http.MethodGet, c.URL, "/readyz")
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(os.Stdout, body)
	return err
}
