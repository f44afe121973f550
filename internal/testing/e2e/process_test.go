//go:build linux

package e2e

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"

	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink/engine"
)

var (
	long   = flag.Bool("long", false, "inject many more faults, and longer ones")
	seed   = flag.Uint64("seed", 1, "the seed of the traffic and of the moments of faults")
	binary string
	must   = stacktest.Must
)

// isolatedBinary is the variable by which a test that runs itself again passes the binary on.
const isolatedBinary = "E2E_BINARY"

// pick chooses between the quick run's value and the long run's.
func pick[T any](quick, thorough T) T {
	if *long {
		return thorough
	}
	return quick
}

// parallel begins a test of processes, all of which take seconds.
func parallel(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts processes")
	}
	t.Parallel()
}

// lacking skips a test that this machine cannot run, except in CI.
func lacking(t *testing.T, why ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(why...)
	}
	t.Skip(why...)
}

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "nats" {
		runNATS(os.Args[2])
	}
	if binary = os.Getenv(isolatedBinary); binary != "" {
		os.Exit(m.Run())
	}
	dir, err := os.MkdirTemp("", "faultline-e2e-")
	if err == nil {
		binary = filepath.Join(dir, "faultline")
		build := exec.Command("go", "build", "-o", binary, "../../../cmd/faultline")
		build.Stderr = os.Stderr
		err = build.Run()
	}
	if err == nil {
		_, err = engine.Library(context.Background())
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	os.RemoveAll(dir)
	os.Exit(code)
}

// runNATS makes this process a NATS server.
func runNATS(config string) {
	options, err := natsserver.ProcessConfigFile(config)
	if err != nil {
		panic(err)
	}
	server, err := natsserver.NewServer(options)
	if err != nil {
		panic(err)
	}
	server.ConfigureLogger()
	server.Start()
	server.WaitForShutdown()
	os.Exit(0)
}

// A process can be killed and started again with the same arguments.
type process struct {
	t         *testing.T
	args, env []string
	stdin     io.Reader
	// output collects standard output and error, over all starts.
	output string
	cmd    *exec.Cmd
	exited chan struct{}
}

func newProcess(t *testing.T, args ...string) *process {
	p := &process{t: t, args: args, output: filepath.Join(t.TempDir(), "output")}
	t.Cleanup(func() {
		if p.cmd != nil {
			p.kill()
		}
		if text := p.printed(); t.Failed() {
			t.Logf("%s printed:\n%s", args[1], text[max(0, len(text)-3000):])
		}
	})
	return p
}

func (p *process) start() *process {
	output, err := os.OpenFile(p.output, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	must(p.t, err)
	defer output.Close()
	cmd, exited := exec.Command(p.args[0], p.args[1:]...), make(chan struct{})
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(os.Environ(), p.env...), p.stdin, output, output
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	must(p.t, cmd.Start())
	p.cmd, p.exited = cmd, exited
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	return p
}

func (p *process) printed() string {
	text, _ := os.ReadFile(p.output)
	return string(text)
}

// signal returns the exit status, or -1 for death by a signal.
func (p *process) signal(signal syscall.Signal) int {
	_ = p.cmd.Process.Signal(signal)
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *process) kill() { p.signal(syscall.SIGKILL) }

func (p *process) pause()  { must(p.t, p.cmd.Process.Signal(syscall.SIGSTOP)) }
func (p *process) resume() { must(p.t, p.cmd.Process.Signal(syscall.SIGCONT)) }

// children lists the process's own children.
func (p *process) children() (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", p.cmd.Process.Pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for _, field := range strings.Fields(string(text)) {
			pid, _ := strconv.Atoi(field)
			pids = append(pids, pid)
		}
	}
	return pids
}

// engineAddr is the port of a child engine itself, behind its relay.
func (p *process) engineAddr() string {
	return "127.0.0.1:" + regexp.MustCompile(`tcp_port=(\d+)`).FindStringSubmatch(arguments(p.children()[0]))[1]
}

func arguments(pid int) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return string(text)
}

func alive(pid int) bool { return arguments(pid) != "" }

// peakMiB is the most memory that the process has had resident.
func (p *process) peakMiB() int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	must(p.t, err)
	kib, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	must(p.t, err)
	return kib >> 10
}

// run runs a command to its end.
func run(t *testing.T, env []string, args ...string) (output string, err error) {
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Env = append(os.Environ(), env...)
	text, err := cmd.CombinedOutput()
	return string(text), err
}

// eventually waits for check to have no complaint. Its limit only ends a hang.
func eventually(t *testing.T, check func() (complaint string)) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		complaint := check()
		if complaint == "" {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(complaint)
		}
	}
}

func unless(ok bool, complaint ...any) string {
	if ok {
		return ""
	}
	return fmt.Sprintln(complaint...)
}

// Ports come from below the ephemeral range, so that none is taken while its owner is dead.
var nextPort = func() *atomic.Int32 {
	port := new(atomic.Int32)
	port.Store(int32(10000 + os.Getpid()%60*300))
	return port
}()

func freeAddr() string {
	for {
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", nextPort.Add(1))); err == nil {
			listener.Close()
			return listener.Addr().String()
		}
	}
}

func get(url string) (status int, body string) {
	answer, err := (&http.Client{Timeout: time.Minute}).Get(url)
	if err != nil {
		return 0, err.Error()
	}
	defer answer.Body.Close()
	text, _ := io.ReadAll(answer.Body)
	return answer.StatusCode, string(bytes.TrimSpace(text))
}
