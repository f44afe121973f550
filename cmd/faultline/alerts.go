package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/alerts/notify"
	"github.com/mcp-faultline/faultline/internal/server/config"
)

type alertsCmd struct {
	Test alertsTestCmd `cmd:"" help:"Send a test alert to each configured receiver."`
}

type alertsTestCmd struct {
	Config   string `help:"The configuration file that names the receivers." type:"existingfile" required:"" placeholder:"FILE"`
	Severity string `help:"The alert's severity: critical or warning." enum:"critical,warning" default:"critical"`
	Resolve  bool   `help:"Resolve the test alert that was sent before."`
}

func (*alertsTestCmd) Help() string {
	return `It takes the same way as a real alert, so it pages whoever is on call. No server need be running.

Example:

	faultline alerts test --config faultline.yaml
	faultline alerts test --config faultline.yaml --resolve`
}

func (c *alertsTestCmd) Run(ctx context.Context) error {
	loaded, err := config.Load(c.Config)
	if err != nil {
		return err
	}
	receivers, err := notify.Receivers(&loaded.Alerts)
	if err != nil {
		return err
	}
	if len(receivers) == 0 {
		return fmt.Errorf("%s has no alerts.receivers; docs/alerts.md shows how to add one", c.Config)
	}
	alert := alerts.TestAlert.Alert(cmp.Or(loaded.Alerts.ExternalURL, alerts.DefaultUIURL), time.Now(), nil,
		"This is a test of Faultline's alerts", "Somebody ran faultline alerts test. Nothing is wrong.")
	alert.Labels["severity"] = c.Severity
	var ended time.Time
	if c.Resolve {
		ended = alert.StartsAt
	}
	problems := make([]error, len(receivers))
	var sending sync.WaitGroup
	for i, receiver := range receivers {
		sending.Go(func() {
			if problems[i] = receiver.Send(ctx, alert, ended); problems[i] == nil {
				fmt.Println(receiver.Name, "took it")
			}
		})
	}
	sending.Wait()
	return errors.Join(problems...)
}
