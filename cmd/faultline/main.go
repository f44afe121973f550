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
)

type cli struct {
	Classify classifyCmd `cmd:"" help:"Name the cause of each event in a file."`
	Rules    rulesCmd    `cmd:"" help:"Work with your own classification rules."`

	Version kong.VersionFlag `help:"Print the version." env:"-"`
}

// version is set by the release build.
var version string

func main() {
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
		kong.Vars{"version": buildVersion()},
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
