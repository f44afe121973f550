package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/query"
)

type searchCmd struct {
	Words  []string `arg:"" optional:"" name:"word" help:"Words of the message, a request id, a trace id, a user or a problem's id. Each must match."`
	Format string   `help:"text, or json for one failure a line." enum:"text,json" default:"text"`
	Limit  int      `help:"How many failures to print." default:"20" env:"-"`
	After  string   `help:"Go on where an earlier search stopped." placeholder:"PLACE" env:"-"`

	Since string `help:"An age such as 90m or 7d, or a date or time in UTC. The default is all that is kept." placeholder:"WHEN" group:"Period"`
	Until string `help:"Where the period ends. The default is now." placeholder:"WHEN" group:"Period"`

	Cause   []string `help:"Only this category." placeholder:"NAME" group:"Filters"`
	Problem []string `help:"Only this problem." placeholder:"ID" group:"Filters"`
	User    []string `help:"Only this user, by id or address." sep:"none" placeholder:"NAME" group:"Filters" env:"-"`
	filterFlags
	apiFlags
}

func (*searchCmd) Help() string {
	return `It asks a running server, and prints the newest failures first.

Examples:

	faultline search req_8f3a2c91d07e
	faultline search "timed out" --server crm --since 24h
	faultline search --user ann@example.com --format json`
}

func (c *searchCmd) Run(ctx context.Context) error { return c.run(ctx, os.Stdout, os.Stderr) }

func (c *searchCmd) run(ctx context.Context, out, remarks io.Writer) error {
	server, err := c.api()
	if err != nil {
		return err
	}
	params := c.params()
	maps.Copy(params, url.Values{"q": {strings.Join(c.Words, " ")}, "since": {c.Since}, "until": {c.Until}, "cause": c.Cause, "problem": c.Problem, "user": c.User})
	next, printed := c.After, 0
	for more := true; more; more = next != "" && printed < c.Limit {
		params.Set("after", next)
		params.Set("limit", strconv.Itoa(min(c.Limit-printed, query.MaxLimit)))
		var found query.Found
		if err := server.JSON(ctx, client.Request{Path: query.SearchPath, Params: params}, &found); err != nil {
			return err
		}
		for _, f := range found.Failures {
			if err := c.print(out, f); err != nil {
				return err
			}
		}
		next, printed = found.Next, printed+len(found.Failures)
	}
	if next != "" {
		fmt.Fprintf(remarks, "There are more. Raise --limit, or go on with --after %s\n", next)
	} else if printed == 0 {
		fmt.Fprintln(remarks, "No failure that is still kept matches.")
	}
	return nil
}

func (c *searchCmd) print(out io.Writer, f query.Failure) error {
	if c.Format == "json" {
		return json.NewEncoder(out).Encode(f)
	}
	cause := f.Category
	if doubt := f.Doubt(); doubt != "" {
		cause += " (" + doubt + ")"
	}
	text := fmt.Sprintf("%s UTC  %s\n", f.Time.UTC().Format(time.DateTime), query.Escape(cause))
	for _, line := range [][2]string{
		{"message", f.Message}, {"server", f.Server}, {"tool", f.Tool}, {"tenant", f.Tenant}, {"caller", f.Caller}, {"request id", f.RequestID},
		{"trace id", f.TraceID}, {"hint", f.Hint}, {"problem", f.Problem}, {"page", strings.TrimSuffix(c.URL, "/") + dashboards.FailurePage + f.ID},
	} {
		if line[1] != "" {
			text += fmt.Sprintf("   %-12s %s\n", line[0], query.Escape(line[1]))
		}
	}
	_, err := fmt.Fprintln(out, text)
	return err
}
