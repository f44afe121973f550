//go:build linux

package e2e

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/mcp-faultline/faultline/internal/queue"
)

// moments returns a function that waits for a seeded, random while.
func moments() func() {
	random := rand.New(rand.NewPCG(*seed, 1))
	return func() { time.Sleep(time.Duration(200+random.IntN(2500)) * time.Millisecond) }
}

func TestServeKilledAndTerminatedUnderLoad(t *testing.T) {
	parallel(t)
	s, wait := startServe(t), moments()
	stop := traffic(t, s)
	for i := range pick(3, 30) {
		wait()
		if i%3 != 2 {
			s.kill() // The successor starts at once, while the old engine is still on its way out.
		} else if engines, status := s.children(), s.signal(syscall.SIGTERM); status != 0 || alive(engines[0]) {
			t.Errorf("after SIGTERM: exit status %d, engine alive: %t", status, alive(engines[0]))
		}
		s.up()
	}
	s.wantCounts(stop())
}

func TestTheEngineKilled(t *testing.T) {
	parallel(t)
	s, wait := startServe(t), moments()
	stop := traffic(t, s)
	for range pick(2, 15) {
		wait()
		old := s.children()[0]
		must(t, syscall.Kill(old, syscall.SIGKILL))
		eventually(t, func() string { return unless(!alive(old), "the engine lives") })
		s.wantReady(http.StatusOK)
	}
	s.wantCounts(stop())
}

// A tripwire stands in front of ClickHouse, and swallows the first statement that
// holds a given text, with all that follows it on that connection.
type tripwire struct {
	addr    string
	text    atomic.Pointer[string]
	tripped chan struct{}
}

func newTripwire(t *testing.T, target string) *tripwire {
	listener, err := net.Listen("tcp", freeAddr())
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	w := &tripwire{addr: listener.Addr().String(), tripped: make(chan struct{}, 1)}
	go forward(listener, func(data []byte) bool {
		text := w.text.Load()
		if text == nil || !bytes.Contains(data, []byte(*text)) || !w.text.CompareAndSwap(text, nil) {
			return true
		}
		w.tripped <- struct{}{}
		return false
	}, target)
	return w
}

// forward passes connections on, to each target in turn, for as long as pass approves of what the client sends.
func forward(listener net.Listener, pass func([]byte) bool, targets ...string) {
	for turn := 0; ; turn++ {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer client.Close()
			server, err := net.Dial("tcp", targets[turn%len(targets)])
			if err != nil {
				return
			}
			defer server.Close()
			go func() { _, _ = io.Copy(client, server); client.Close() }()
			for buffer, passing := make([]byte, 1<<16), true; err == nil; {
				var n int
				n, err = client.Read(buffer)
				if passing = passing && pass(buffer[:n]); passing {
					_, _ = server.Write(buffer[:n])
				}
			}
		}()
	}
}

func TestServeKilledAtEachStep(t *testing.T) {
	parallel(t)
	store := startClickHouse(t)
	wire := newTripwire(t, store.addr)
	s := newServe(t, t.TempDir(), "--clickhouse-url", strings.Replace(store.url, store.addr, wire.addr, 1))
	killAt := func(statement string) {
		wire.text.Store(&statement)
		s.start()
		eventually(t, func() string { return unless(len(wire.tripped) > 0, "never saw", statement) })
		<-wire.tripped
		s.kill()
	}
	killAt("faultline.call_versions (") // Halfway through the first migration.
	stop := traffic(t, s)
	for range pick(1, 5) {
		for _, statement := range []string{
			"INSERT INTO marks",                   // After the insert, before the acknowledgement.
			"INSERT INTO commits",                 // After a version's rows, before its commit.
			"INSERT INTO source_versions (bucket", // Halfway through an hour's rollup.
		} {
			killAt(statement)
		}
	}
	s.up()
	s.wantCounts(stop())
}

func TestNATSKilled(t *testing.T) {
	parallel(t)
	servers, url := startNATS(t, 1)
	s, wait := startServe(t, "--nats-url", url), moments()
	stop := traffic(t, s)
	for range pick(2, 15) {
		wait()
		servers["n0"].kill()
		s.wantReady(http.StatusServiceUnavailable)
		servers["n0"].start()
		s.wantReady(http.StatusOK)
	}

	conn, err := nats.Connect(url)
	must(t, err)
	defer conn.Close()
	_, err = conn.Request(queue.ObservationsSubject, []byte("\x09 from some later release"), 10*time.Second)
	must(t, err)
	truth := stop()
	s.wantCounts(truth)
	if replayed, err := run(t, nil, "dead-letters", "replay", "--url", s.ingest); err != nil || replayed != "replayed: 1\n" {
		t.Errorf("replay: %q, %v", replayed, err)
	}
	s.wantCounts(truth)
	listed, err := run(t, nil, "dead-letters", "list", "--url", s.ui)
	if err != nil || strings.Count(listed, "format version 9") != 1 || !s.metric(`faultline_dead_letters_total{reason="undecodable"} 2`) {
		t.Errorf("the undecodable message is not a counted dead letter: %q, %v", listed, err)
	}
}

func TestClickHouseAwayUntilTheQueueIsFull(t *testing.T) {
	parallel(t)
	store := startClickHouse(t)
	s := startServe(t, "--clickhouse-url", store.url, "--queue-mib", "2")
	stop := traffic(t, s)
	moments()()
	store.killAll()
	s.wantReady(http.StatusServiceUnavailable)
	eventually(t, func() string {
		return unless(s.metric(`faultline_refused_requests_total{reason="queue_unavailable"}`), "the queue never filled")
	})
	time.Sleep(pick(0, time.Minute))
	store.start()
	s.wantCounts(stop())
	s.wantReady(http.StatusOK)
}

func TestAFullDisk(t *testing.T) {
	parallel(t)
	disk := t.TempDir()
	if text, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=400m", "tmpfs", disk).CombinedOutput(); err != nil {
		lacking(t, "this needs the right to mount a small disk:", string(text))
	}
	t.Cleanup(func() { must(t, exec.Command("umount", "-l", disk).Run()) })
	s, wait := newServe(t, filepath.Join(disk, "data")).up(), moments()
	stop := traffic(t, s)
	for range pick(1, 5) {
		wait()
		filler, err := os.Create(filepath.Join(disk, "filler"))
		must(t, err)
		// Whatever is freed is taken again, until senders have been refused for a while.
		block := make([]byte, 1<<20)
		for refusedFor := 0; refusedFor < 20; time.Sleep(100 * time.Millisecond) {
			for err = nil; err == nil; {
				_, err = filler.Write(block)
			}
			if status, _ := get(s.ui + "/readyz"); status != http.StatusOK {
				refusedFor++
			}
		}
		must(t, errors.Join(filler.Close(), os.Remove(filler.Name())))
		s.wantReady(http.StatusOK)
	}
	s.wantCounts(stop())
}
