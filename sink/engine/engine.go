// Package engine runs ClickHouse without installing it: a child process loads
// chDB and listens like any server, so the rest of Faultline has one code path.
package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/mcp-faultline/faultline/internal/disk"
	"github.com/mcp-faultline/faultline/internal/pause"
)

// The engine ends when its statements do, so the second one never does.
const (
	keepAlive  = "SELECT sum(sleepEachRow(0.5)) FROM numbers(1000000000000) SETTINGS max_block_size=1, interactive_delay=5000000"
	statements = "SYSTEM START LISTEN TCP; " + keepAlive
)

// An Engine is a running ClickHouse. It is started again whenever it dies.
type Engine struct {
	// URL and ReaderURL hold passwords. The reader can only select from
	// databases whose name starts with "faultline".
	URL, ReaderURL string

	dir, library string
	lock         *os.File
	passwords    map[string]string
	// Clients connect to listener, and are relayed to the current process's innerAddr.
	listener  net.Listener
	innerAddr atomic.Pointer[string]
	hangUp    context.Context
	hangUpNow context.CancelFunc
	stop      context.CancelFunc
	stopped   chan struct{}
}

// Start runs the engine on dir and returns once it answers. An empty addr, or
// port 0, means a free port on loopback.
func Start(ctx context.Context, dir, addr string) (*Engine, error) {
	e := &Engine{stopped: make(chan struct{})}
	var err error
	if e.dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if e.library, err = Library(ctx); err != nil {
		return nil, err
	}
	if e.lock, err = Lock(ctx, e.dir, 3*time.Second); err != nil {
		return nil, err
	}
	if e.listener, err = net.Listen("tcp", cmp.Or(addr, anyPort)); err != nil {
		e.lock.Close()
		return nil, fmt.Errorf("ClickHouse cannot listen: %w", err)
	}
	e.hangUp, e.hangUpNow = context.WithCancel(context.Background())
	e.innerAddr.Store(new(""))
	var p *process
	if err = errors.Join(os.Chmod(e.dir, 0o700), e.writeFiles()); err == nil {
		go e.relay()
		p, err = e.launch(ctx)
	}
	if err != nil {
		e.release()
		return nil, err
	}
	ctx, e.stop = context.WithCancel(context.Background())
	go e.supervise(ctx, p)
	return e, nil
}

const anyPort = "127.0.0.1:0"

func (e *Engine) release() {
	e.hangUpNow()
	e.listener.Close()
	e.lock.Close()
}

// Attach returns the URL of the engine on dir: the one that another process is
// running, or else a new one, which release stops.
func Attach(ctx context.Context, dir string) (url string, release func(), err error) {
	lock, err := Lock(ctx, dir, 0)
	if errors.Is(err, ErrLocked) {
		running, err := os.ReadFile(filepath.Join(dir, urlFile))
		return string(running), func() {}, err
	}
	if err != nil {
		return "", nil, err
	}
	lock.Close()
	e, err := Start(ctx, dir, "")
	if err != nil {
		return "", nil, err
	}
	return e.URL, e.Stop, nil
}

// Stop ends the engine cleanly and releases its directory.
func (e *Engine) Stop() {
	e.stop()
	<-e.stopped
	e.release()
}

func (e *Engine) supervise(ctx context.Context, p *process) {
	defer close(e.stopped)
	for {
		var err error
		select {
		case <-ctx.Done():
			e.shutDown(p)
			return
		case <-p.exited:
			err = p.failure()
		case <-time.After(pause.UntilBeat(500 * time.Millisecond)):
			if disk.LevelOf(e.dir) != disk.Full {
				continue
			}
			// A merge that runs out of room can leave a broken part. A start finds that
			// and goes back to the parts before it, provided that they are still there.
			p.kill()
			err = errors.New("its disk is full, and it stays stopped until there is room")
		}
		for err != nil {
			slog.Error("restarting the ClickHouse engine", "error", err)
			for waiting := true; waiting; waiting = disk.LevelOf(e.dir) == disk.Full {
				if !pause.For(ctx, time.Second) {
					return
				}
			}
			p, err = e.launch(ctx)
		}
	}
}

type process struct {
	*exec.Cmd
	exited chan struct{}
	stderr tail
}

// failure may be called once the process has exited.
func (p *process) failure() error {
	return fmt.Errorf("the ClickHouse engine ended (%s): %s", p.ProcessState, bytes.TrimSpace(p.stderr))
}

func (p *process) kill() {
	_ = p.Process.Kill()
	<-p.exited
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-2048):]
	return len(p), nil
}

func (e *Engine) launch(ctx context.Context) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	free, err := net.Listen("tcp", anyPort)
	if err != nil {
		return nil, err
	}
	e.innerAddr.Store(new(free.Addr().String()))
	host, port, _ := net.SplitHostPort(free.Addr().String())
	free.Close()
	p := &process{exited: make(chan struct{}), Cmd: exec.Command(self, childCommand, e.library,
		"--path="+filepath.Join(e.dir, "store"), "--config-file="+filepath.Join(e.dir, "config.xml"),
		"--listen_host="+host, "--tcp_port="+port, "--query="+statements)}
	// Its own group, because ClickHouse signals its whole group and because Ctrl-C
	// must reach it last. It shares the lock, so that no successor starts beside it.
	p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p.Dir, p.Stderr, p.ExtraFiles = e.dir, &p.stderr, []*os.File{e.lock}
	if _, err := p.StdinPipe(); err != nil {
		return nil, err
	}
	if err := p.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.Wait()
		close(p.exited)
	}()
	// A failed start is only printed, so the port is the test. Until the keep-alive
	// runs, the passwordless user's quota is not used up and Stop has nothing to end.
	for e.exec(ctx, "SELECT throwIf(count() = 0) FROM system.processes WHERE trim(query) = '"+keepAlive+"'") != nil {
		select {
		case <-p.exited:
			return nil, p.failure()
		case <-ctx.Done():
			p.kill()
			return nil, ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
	return p, nil
}

// shutDown ends the keep-alive. A signal would be a crash.
func (e *Engine) shutDown(p *process) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	_ = e.exec(ctx, "KILL QUERY WHERE trim(query) = '"+keepAlive+"'")
	e.hangUpNow()
	select {
	case <-p.exited:
	case <-ctx.Done():
		p.kill()
	}
}

func (e *Engine) exec(ctx context.Context, statement string) error {
	options, err := clickhouse.ParseDSN(e.URL)
	if err != nil {
		return err
	}
	conn, err := clickhouse.Open(options)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Exec(ctx, statement)
}
