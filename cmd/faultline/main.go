// Command faultline tells the people who run MCP gateways why tool calls fail,
// whether a retry can help, and who has to act.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/mcp-faultline/faultline/internal/report"
	"github.com/mcp-faultline/faultline/sink/engine"
)

type cli struct {
	Serve       serveCmd       `cmd:"" help:"Run the pipeline."`
	Demo        demoCmd        `cmd:"" help:"Run the pipeline on made-up traffic, with two incidents."`
	Report      reportCmd      `cmd:"" help:"Say why calls failed."`
	Search      searchCmd      `cmd:"" help:"Find failures by words, a request id, a trace id, a user or a problem."`
	Tap         tapCmd         `cmd:"" help:"Report the failures that a gateway hides, from in front of a server."`
	Dashboards  dashboardsCmd  `cmd:"" help:"Write Grafana's dashboards, alert rules and data source."`
	Alerts      alertsCmd      `cmd:"" help:"Send a test alert."`
	Send        sendCmd        `cmd:"" help:"Send files of OTLP or events to a running server."`
	Inspect     inspectCmd     `cmd:"" help:"Show how the records in files are read, and what is not understood."`
	Reclassify  reclassifyCmd  `cmd:"" help:"Apply today's rules to stored failures."`
	Forget      forgetCmd      `cmd:"" help:"Erase all that is stored about a tenant or a user."`
	DeadLetters deadLettersCmd `cmd:"" help:"See or replay what could not be stored."`
	Ready       readyCmd       `cmd:"" help:"Succeed if a server is ready, as a container's health check."`
	SQL         sqlCmd         `cmd:"" name:"sql" help:"Run a query on the store."`
	Clickhouse  clickhouseCmd  `cmd:"" help:"Run the embedded ClickHouse alone."`
	Classify    classifyCmd    `cmd:"" help:"Name the cause of each event in a file."`
	Reviewer    reviewerCmd    `cmd:"" help:"Score a language model as a reviewer."`
	Rules       rulesCmd       `cmd:"" help:"Work with your own classification rules."`
	Version     versionCmd     `cmd:"" help:"Print the version. So does --version."`
}

type versionCmd struct{}

func (versionCmd) Run() error {
	_, err := fmt.Println(buildVersion())
	return err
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
	// As a flag of every command, it would take the name from their own.
	if os.Args[1] == "--version" {
		os.Args[1] = "version"
	}
	parser := newParser(ctx, new(cli))
	command, err := parser.Parse(os.Args[1:])
	parser.FatalIfErrorf(err)
	parser.FatalIfErrorf(command.Run())
}

func newParser(ctx context.Context, c *cli) *kong.Kong {
	c.Report.filterFlags, c.Search.filterFlags = newFilterFlags(), newFilterFlags()
	return kong.Must(c,
		kong.Name("faultline"),
		kong.Description("Why MCP tool calls fail, whether a retry can help, and who has to act."),
		kong.DefaultEnvars("FAULTLINE"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{"data_dir": defaultDataDir(), "report_by": strings.Join(report.Dimensions, ",")},
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return "faultline " + info.Main.Version
	}
	return "faultline " + version
}
