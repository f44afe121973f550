package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"

	"golang.org/x/term"

	"github.com/mcp-faultline/faultline/internal/query"
)

type sqlCmd struct {
	Query string `arg:"" help:"One ClickHouse statement."`
	dataDirFlag
	clickhouseFlags
}

func (*sqlCmd) Help() string {
	return `It works whether or not a server is running on the data directory. Output is tab-separated when piped.

Example:

	faultline sql "SELECT category, sum(calls) FROM calls(since = now() - 3600, until = now(), step = 0) GROUP BY category"`
}

var viewWithoutRange = regexp.MustCompile(`(?i)\b(from|join)\s+(\w+\.)?(calls|failures|sources)(\s+[^\s(]|\s*;?\s*$)`)

func (c *sqlCmd) Run(ctx context.Context) error {
	store, release, err := c.open(ctx, c.DataDir)
	if err != nil {
		return err
	}
	defer release()
	rows, err := store.Query(ctx, c.Query)
	if err == io.EOF { //nolint:errorlint // Bare, it means that the statement has no result; wrapped, a lost connection.
		return nil
	}
	if err != nil {
		if viewWithoutRange.MatchString(c.Query) {
			err = fmt.Errorf("%w\nThe views take a range: calls(since = ..., until = ..., step = 0), and failures without the step", err)
		}
		return err
	}
	defer rows.Close()
	return query.Print(os.Stdout, rows, term.IsTerminal(int(os.Stdout.Fd())))
}
