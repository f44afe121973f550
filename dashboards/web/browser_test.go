package web_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/web"
)

func TestInChromiumAPageKeepsToItsPolicyAndRefreshes(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	var loads atomic.Int32
	base := site(t, func(o *web.Options) {
		o.Firing = func() []alerts.Alert {
			if loads.Add(1) == 1 {
				return nil
			}
			return []alerts.Alert{hostileAlert}
		}
	})
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir=" + t.TempDir(), "--enable-logging=stderr", "--virtual-time-budget=15000", "--dump-dom", base,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var dom, log bytes.Buffer
	command := exec.CommandContext(ctx, chromium, args...)
	command.Stdout, command.Stderr = &dom, &log
	if err := command.Run(); err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	// Script errors and whatever the policy blocks are written to the console.
	for line := range strings.Lines(log.String()) {
		if strings.Contains(line, ":CONSOLE") {
			t.Error(line)
		}
	}
	page := parse(t, &dom)
	checkWhole(t, page)
	page.shows(t, "#servers", hostile)
	page.shows(t, ".alert", hostile)
}
