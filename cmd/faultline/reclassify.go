package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/mcp-faultline/faultline/internal/query"
	"github.com/mcp-faultline/faultline/sink"
	"github.com/mcp-faultline/faultline/sink/settle"
)

type reclassifyCmd struct {
	Since  string `help:"How far back to go: an age such as 7d, or a time." required:"" placeholder:"WHEN"`
	Config string `help:"A YAML file whose rules replace the installation's. Without one, those stay." type:"existingfile" placeholder:"FILE"`
	dataDirFlag
	clickhouseFlags
}

func (*reclassifyCmd) Help() string {
	return `Run it after an upgrade, to give stored failures the verdicts of the new release. Corrections stay, and the counts and hourly rollups follow.

Example:

	faultline reclassify --since 7d --config faultline.yaml`
}

func (c *reclassifyCmd) Run(ctx context.Context) error {
	since, err := query.ParseTime(c.Since, time.Now())
	if err != nil {
		return fmt.Errorf("--since: %w", err)
	}
	settings, classifier, err := loadClassifier(c.Config)
	if err != nil {
		return err
	}
	store, release, err := c.open(ctx, c.DataDir)
	if err != nil {
		return err
	}
	defer release()
	if err := store.Migrate(ctx); err != nil {
		return err
	}
	if c.Config != "" {
		if err := store.ShareRules(ctx, sink.RuleSet{Config: settings.Classify, Modified: settings.Modified, Insist: true, NewCallsOnly: true}); err != nil {
			return err
		}
	}
	failures := 0
	err = settle.New(store, classifier).Reclassify(ctx, since, func(done int, through time.Time) {
		failures += done
		slog.Info("reclassifying", "failures", failures, "through", through.Format(time.RFC3339))
	})
	if err == nil {
		fmt.Printf("%d failures classified again\n", failures)
	}
	return err
}
