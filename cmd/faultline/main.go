// Command faultline tells the people who run MCP gateways why tool calls fail,
// whether a retry can help, and who has to act.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/mcp-faultline/faultline/sink/engine"
)

type cli struct {
	Serve       serveCmd       `cmd:"" help:"Run the pipeline."`
	Demo        demoCmd        `cmd:"" help:"Run the pipeline on made-up traffic, with two incidents."`
	Report      reportCmd      `cmd:"" help:"Say why calls failed."`
	Tap         tapCmd         `cmd:"" help:"Report the failures that a gateway hides, from in front of a server."`
	Dashboards  dashboardsCmd  `cmd:"" help:"Write Grafana's dashboards, alert rules and data source."`
	Alerts      alertsCmd      `cmd:"" help:"Send a test alert."`
	Send        sendCmd        `cmd:"" help:"Send files of OTLP or events to a running server."`
	Reclassify  reclassifyCmd  `cmd:"" help:"Apply today's rules to stored failures."`
	DeadLetters deadLettersCmd `cmd:"" help:"See or replay what could not be stored."`
	Ready       readyCmd       `cmd:"" help:"Succeed if a server is ready, as a container's health check."`
	SQL         sqlCmd         `cmd:"" name:"sql" help:"Run a query on the store."`
	Clickhouse  clickhouseCmd  `cmd:"" help:"Run the embedded ClickHouse alone."`
	Classify    classifyCmd    `cmd:"" help:"Name the cause of each event in a file."`
	Rules       rulesCmd       `cmd:"" help:"Work with your own classification rules."`

	Version kong.VersionFlag `help:"Print the version." env:"-"`
}

// version is set by the release build.
var version string

func main() {
	engine.RunIfChild()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	command := kong.Parse(&cli{},
		kong.Name("faultline"),
		kong.Description("Why MCP tool calls fail, whether a retry can help, and who has to act."),
		kong.DefaultEnvars("FAULTLINE"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{"version": buildVersion(), "data_dir": defaultDataDir()},
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	command.FatalIfErrorf(command.Run())
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return "faultline " + info.Main.Version
	}
	return "faultline " + version
}
