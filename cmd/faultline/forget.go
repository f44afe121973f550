package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/erasure"
	"github.com/mcp-faultline/faultline/internal/pause"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/sink"
)

// Who is forgotten, and whether, is never taken from the environment.
type forgetCmd struct {
	Tenant string `help:"The tenant to forget." xor:"who" required:"" env:"-" placeholder:"NAME"`
	User   string `help:"The user to forget, as your gateway names them or as Faultline shows them." xor:"who" required:"" env:"-" placeholder:"NAME"`
	Yes    bool   `help:"Remove it. Without this, only say what would be removed." xor:"what" env:"-"`
	Lift   bool   `help:"Count a forgotten name's calls again from now on. Nothing comes back." xor:"what" env:"-"`
	apiFlags
}

func (*forgetCmd) Help() string {
	return `It removes their calls from every table and queue, and drops any that arrive later. It takes the write token.

Examples:

	faultline forget --tenant acme
	faultline forget --user ada@example.com --yes`
}

func (c *forgetCmd) Run(ctx context.Context) error {
	api, err := c.api()
	if err != nil {
		return err
	}
	ask := func(action string) (answer server.ErasureAnswer, err error) {
		body, _ := json.Marshal(server.ErasureRequest{Tenant: c.Tenant, User: c.User, Action: action})
		err = api.JSON(ctx, client.Request{Method: http.MethodPost, Path: server.ErasurePath, Header: http.Header{"Content-Type": {"application/json"}}, Body: body}, &answer)
		return answer, err
	}
	if c.Lift {
		if _, err = ask("lift"); err == nil {
			fmt.Println("Their calls are counted again from now on.")
		}
		return err
	}
	preview, err := ask("preview")
	if err != nil {
		return err
	}
	printHoldings(preview)
	if !c.Yes {
		fmt.Println("Nothing was removed. Add --yes to remove it for good, and to drop their calls from now on.")
		return nil
	}
	if _, err := ask("erase"); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "A worker is erasing it. That goes on if you stop waiting.")
	for heard := time.Now(); pause.For(ctx, 500*time.Millisecond); {
		switch answer, err := ask("status"); {
		case answer.State == erasure.Erased:
			fmt.Println("Erased. Any more of their calls will be dropped.")
			return nil
		case err == nil:
			heard = time.Now()
		case time.Since(heard) > 30*time.Second:
			return fmt.Errorf("the erasure is not complete, and goes on once the server is back: %w", err)
		}
	}
	return errors.New("the erasure is not complete yet; run this again to wait for it")
}

func printHoldings(preview server.ErasureAnswer) {
	if len(preview.Holdings) == 0 {
		fmt.Println("Nothing is stored under that name.")
	} else {
		fmt.Println("Stored under that name:")
	}
	meanings := map[string]string{
		"observations": "spans, events and log records, which go with the other hops of their calls", "failure_versions": "single failures",
		"call_versions": "rows of counts", sink.DamagedParts: "files that were set aside unread, and may hold anyone's data",
	}
	for _, place := range slices.Sorted(maps.Keys(preview.Holdings)) {
		fmt.Printf("%10d  %-20s %s\n", preview.Holdings[place], place, meanings[place])
	}
	switch preview.State {
	case erasure.Asked, erasure.Erasing:
		fmt.Println("It is being erased already.")
	case erasure.Erased:
		fmt.Println("It has been forgotten before, and its calls are being dropped.")
	}
}
