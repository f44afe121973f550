package tap

import (
	"context"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
)

// lastWords is how long the output of a command that has exited may stay silent
// before it counts as over. A process that it left behind may hold the pipe open.
const lastWords = 250 * time.Millisecond

// A Wrapper is a tap around a stdio server.
type Wrapper struct {
	*tap
	command []string
}

// NewWrapper starts nothing yet.
func NewWrapper(ctx context.Context, o Options, command []string) (*Wrapper, error) {
	t, err := newTap(ctx, o, target{
		label: name(filepath.Base(command[0])), identity: strings.Join(command, " "), ownSecrets: secretsOfCommand(command[1:], os.Environ()),
	})
	if err != nil {
		return nil, err
	}
	return &Wrapper{t, command}, nil
}

// Run runs the command between in and out, passes it the signals, and returns how it ended.
// It has the tap's environment and standard error. Run closes out when the command does.
func (w *Wrapper) Run(in io.ReadCloser, out io.WriteCloser, signals <-chan os.Signal) (*os.ProcessState, error) {
	// Linux kills the command when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	command := exec.Command(w.command[0], w.command[1:]...)
	command.SysProcAttr = dieWithParent()
	requests, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	// Wait would close a StdoutPipe with the last answers still in it.
	answers, commandsOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer answers.Close()
	command.Stdout, command.Stderr = commandsOut, os.Stderr
	err = command.Start()
	if commandsOut.Close(); err != nil {
		return nil, err
	}

	session := digest(rand.Text())
	from := &caller{scope: session, session: session}
	output := &dwindling{File: answers}
	copied, exited := make(chan struct{}), make(chan struct{})
	go relay(requests, in, func(outline string, cut bool) { w.sawRequest(from, gjson.Parse(outline), cut) })
	go func() {
		relay(out, output, func(outline string, cut bool) { w.sawAnswer(from, gjson.Parse(outline), cut) })
		close(copied)
	}()
	go func() {
		_ = command.Wait() // ProcessState says the same.
		output.dwindle()
		close(exited)
	}()
	for running := true; running; {
		select {
		case signal := <-signals:
			_ = command.Process.Signal(signal) // It may just have exited.
		case <-exited:
			running = false
		}
	}
	select {
	case <-copied:
	case <-signals: // With the command gone, a signal is for the tap.
	}
	w.abandonAll(failure("connection_lost", "the server process exited before the answer ("+command.ProcessState.String()+")"))
	return command.ProcessState, nil
}

// relay closes both ends when either fails, so that each side learns of the other's going.
func relay(to io.WriteCloser, from io.ReadCloser, found func(outline string, cut bool)) {
	_, _ = io.Copy(to, io.TeeReader(from, &lines{outliner{found: found}}))
	to.Close()
	from.Close()
}

func (w *Wrapper) sawRequest(from *caller, message gjson.Result, cut bool) {
	if message.Get("method").Str == "initialize" {
		w.clients.Add(from.session, name(message.Get("params.clientInfo.name").Str))
	}
	w.fromClient(from, message, cut, time.Now())
}

func (w *Wrapper) sawAnswer(from *caller, message gjson.Result, cut bool) {
	if c := w.find(keyOf(from.scope, message.Get("id")), nil); c != nil && isAnswer(message) {
		w.end(c, w.readAnswer(c, message, cut))
	}
}

// dwindling is a pipe that, once told to, ends at its first silence.
type dwindling struct {
	*os.File
	ending atomic.Bool
}

func (d *dwindling) dwindle() {
	d.ending.Store(true)
	_ = d.SetReadDeadline(time.Now().Add(lastWords))
}

func (d *dwindling) Read(p []byte) (int, error) {
	if d.ending.Load() {
		d.dwindle()
	}
	return d.File.Read(p)
}
