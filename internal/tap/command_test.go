package tap_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/mcp-faultline/faultline/classify"
)

// run returns all that a command's caller can see of it.
func run(t *testing.T, input string, args ...string) string {
	var stdout, stderr strings.Builder
	c := exec.CommandContext(t.Context(), args[0], args[1:]...)
	c.Stdin, c.Stdout, c.Stderr = strings.NewReader(input), &stdout, &stderr
	_ = c.Run()
	return fmt.Sprintf("%v, out %q, err %q", c.ProcessState, &stdout, &stderr)
}

func TestACommandLooksTheSameThroughTheTap(t *testing.T) {
	collect(t)
	input := "\xff\x00 no JSON\r\n" + strings.Repeat("x", 1<<20) + "\nno end of line"
	for _, script := range []string{`cat; echo "$@" >&2; exit 3`, `kill -TERM $$`, `kill -INT $$`, `kill -KILL $$`, `head -c 5`} {
		args := []string{"sh", "-c", script, "sh", "--help", "--", "", "a,\xff"}
		equal(t, script, run(t, input, tapped(args...)...), run(t, input, args...))
	}
	if got := run(t, "", tapped("no-such-command")...); !strings.HasPrefix(got, "exit status 127") {
		t.Error(got)
	}
}

// launch returns once the command has written its first line.
func launch(t testing.TB, args ...string) (c *exec.Cmd, out *bufio.Reader, first string) {
	c = exec.CommandContext(t.Context(), args[0], args[1:]...)
	_, err := c.StdinPipe() // It stays open.
	must(t, err)
	pipe, err := c.StdoutPipe()
	must(t, err)
	c.Stderr = c.Stdout
	must(t, c.Start())
	t.Cleanup(func() { _ = c.Wait() })
	out = bufio.NewReader(pipe)
	first, err = out.ReadString('\n')
	must(t, err)
	return c, out, first
}

func TestSignalsReachTheCommand(t *testing.T) {
	collect(t)
	c, out, _ := launch(t, tapped("sh", "-c", `for s in INT TERM HUP QUIT; do trap "echo $s" $s; done; trap "exit 7" USR1; echo ready
		i=0; while [ $((i+=1)) -lt 600 ]; do sleep 0.1; done`)...)
	for i, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		must(t, c.Process.Signal(signal))
		line, _ := out.ReadString('\n')
		equal(t, "signal", strings.TrimSpace(line), []string{"TERM", "INT", "TERM", "HUP", "QUIT"}[i])
	}
	must(t, c.Process.Signal(syscall.SIGUSR1))
	equal(t, "exit", fmt.Sprint(c.Wait()), "exit status 7")

	if runtime.GOOS == "linux" {
		// The pipe is the command's standard error too, so it ends only when both are gone.
		c, out, _ = launch(t, tapped("sh", "-c", `echo ready; sleep 20 2>/dev/null; echo survived >&2`)...)
		must(t, c.Process.Kill())
		rest, _ := io.ReadAll(out)
		equal(t, "after SIGKILL", string(rest), "")
	}
}

func TestStdioCallsArePairedAndAccountedFor(t *testing.T) {
	spans := collect(t)
	t.Setenv("VENDOR_TOKEN", "plumtreevariable")
	withID := func(message, id string) string { return strings.Replace(message, `"id":1`, `"id":`+id, 1) + "\n" }
	requests := withID(aCall, "1") + withID(aCall, `"1"`) + withID(aCall, "2") + withID(aCall, "3") + withID(aCall, "4") +
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}` + "\n"
	answers := "Server started\n" + `{"id":1,"error":"a line of the log"}` + "\n" + `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n" +
		withID(aFailure, `"1"`) + withID(aSuccess, "1") + withID(aSuccess, "2") +
		`{"jsonrpc":"2.0","id":3,"error":{"code":-32603,"message":"Unauthorized. Tried plumtreeargument and plumtreevariable"}}`
	run(t, requests, tapped("sh", "-c", `cat >/dev/null; echo "$0"; exit 1`, answers, "--api-key", "plumtreeargument")...)
	last := spans.want(classify.Cancelled, classify.RateLimited, classify.OK, classify.Unauthenticated, classify.ConnectionLost)
	equal(t, "last", last.Server+": "+last.Evidence.Error, "sh: the server process exited before the answer (exit status 1)")
	spans.done()
	spans.lacks("plumtree", "private")
}

func TestTheTapExitsWhileFaultlineHangs(t *testing.T) {
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", serve(t, func(http.ResponseWriter, *http.Request) { <-t.Context().Done() }))
	t.Setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "3600000")
	t.Setenv("OTEL_BSP_EXPORT_TIMEOUT", "3600000")
	if got := run(t, aCall+"\n", tapped("sh", "-c", "read request; exit 4")...); !strings.HasPrefix(got, "exit status 4") || !strings.Contains(got, "lost=1") {
		t.Error(got)
	}
}

func TestTheProxyFlushesWhenStopped(t *testing.T) {
	spans := collect(t)
	t.Setenv("OTEL_BSP_SCHEDULE_DELAY", "3600000")
	t.Setenv("FAULTLINE_UPSTREAM", serve(t, inJSON(aFailure))+"/mcp?key=plumtree")
	c, _, greeting := launch(t, binary, "tap", "--listen", "127.0.0.1:0", "--name", "billing")
	equal(t, "the key in the log", strings.Contains(greeting, "plumtree"), false)
	post(t, regexp.MustCompile(`http://[\d.:]+`).FindString(greeting), aCall)
	must(t, c.Process.Signal(syscall.SIGTERM))
	must(t, c.Wait())
	equal(t, "server", spans.want(classify.RateLimited).Server, "billing")
}
