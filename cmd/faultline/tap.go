package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/mcp-faultline/faultline/internal/tap"
)

type tapCmd struct {
	Command   []string `arg:"" optional:"" help:"A stdio server to run, after --."`
	Upstream  string   `help:"The URL of a Streamable HTTP server. Set it in the environment if it holds a key." placeholder:"URL"`
	Listen    string   `help:"Where clients reach that server through the tap." default:"127.0.0.1:4390"`
	AllowHost []string `help:"Host names that clients reach the tap by, besides localhost and IP addresses." placeholder:"NAME"`
	Name      string   `help:"The server's name in Faultline. The default is what the server calls itself." placeholder:"NAME"`
	Patience  duration `help:"Report a call as timed out once it has been open this long. The call itself goes on." default:"1h"`

	TenantFrom     []string `help:"Headers or baggage keys that name the tenant." default:"X-Tenant-Id,tenant.id" placeholder:"NAME"`
	UserFrom       []string `help:"Headers or baggage keys that name the user." default:"X-User-Id,user.id,enduser.id" placeholder:"NAME"`
	CredentialFrom []string `help:"Headers or baggage keys that hold the credential's name, never the credential." default:"X-Credential-Name,credential.name" placeholder:"NAME"`
	ArgumentsKey   string   `help:"The key for digests of arguments. Taps that share one can be compared. Set it in the environment." placeholder:"KEY"`
}

func (*tapCmd) Help() string {
	return `Passes MCP traffic through unchanged, and exports a span for each call, with the
reason if it failed. Spans go to OTEL_EXPORTER_OTLP_ENDPOINT, or else to a
faultline serve on this machine.

Examples:

	faultline tap --upstream http://127.0.0.1:3001/mcp --listen 127.0.0.1:4390
	faultline tap --name files -- npx @modelcontextprotocol/server-filesystem .`
}

// flushTime is all the delay that an absent Faultline can add to the tap's exit.
const flushTime = 2 * time.Second

func (c *tapCmd) Run(ctx context.Context) error {
	options := tap.Options{
		Name: c.Name, Patience: time.Duration(c.Patience), ArgumentsKey: c.ArgumentsKey,
		Identity: tap.IdentitySources{Tenant: c.TenantFrom, User: c.UserFrom, Credential: c.CredentialFrom},
	}
	switch {
	case (c.Upstream == "") == (len(c.Command) == 0):
		return errors.New("name one server: either --upstream URL, or -- COMMAND")
	case c.Patience <= 0:
		return errors.New("--patience must be more than 0")
	case c.Upstream == "":
		return c.wrap(ctx, options)
	}
	proxy, err := tap.NewProxy(ctx, options, c.Upstream, c.AllowHost)
	if err != nil {
		return err
	}
	defer flush(proxy.Close)
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	fmt.Fprintf(os.Stderr, "Point clients at http://%s, which passes on to %s\n", listener.Addr(), proxy.Upstream())
	return proxy.Serve(ctx, listener)
}

func flush(closeTap func(context.Context)) {
	ctx, cancel := context.WithTimeout(context.Background(), flushTime)
	defer cancel()
	closeTap(ctx)
}

// wrap ends the process the way the command ended.
func (c *tapCmd) wrap(ctx context.Context, options tap.Options) error {
	signals := make(chan os.Signal, 16)
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2} {
		// What nohup ignores for the tap stays ignored for the command.
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	// Uncaught, a client's going away would end the tap with its spans unsent.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// The flag parser replaces bytes that are not UTF-8, which a file's name may hold.
	if verbatim := os.Args[slices.Index(os.Args, "--")+1:]; len(verbatim) == len(c.Command) {
		c.Command = verbatim
	}
	wrapper, err := tap.NewWrapper(ctx, options, c.Command)
	if err != nil {
		return err
	}
	state, err := wrapper.Run(os.Stdin, os.Stdout, signals)
	flush(wrapper.Close)
	if err != nil {
		return startError{err}
	}
	status := state.Sys().(syscall.WaitStatus)
	if !status.Signaled() {
		os.Exit(status.ExitStatus())
	}
	// Go would answer the other signals with a stack dump, or not at all. They get a shell's code.
	if slices.Contains([]syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGKILL, syscall.SIGTERM}, status.Signal()) {
		signal.Reset(status.Signal())
		_ = syscall.Kill(os.Getpid(), status.Signal())
		time.Sleep(time.Second) // Another thread may be the one to take it.
	}
	os.Exit(128 + int(status.Signal()))
	return nil
}

// A startError has the exit code that a shell would give.
type startError struct{ error }

func (e startError) ExitCode() int {
	if errors.Is(e.error, exec.ErrNotFound) || errors.Is(e.error, fs.ErrNotExist) {
		return 127
	}
	return 126
}
