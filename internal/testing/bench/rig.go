package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

// A rig is one ClickHouse that every pipeline of a run writes to in turn.
type rig struct {
	ctx         context.Context
	dir, binary string
	clickhouse  process
	url         string
	conn        driver.Conn
}

func (r *rig) startClickHouse() error {
	r.clickhouse = process{exec.Command(r.binary, "clickhouse", "--data-dir", r.dir, "--addr", freeAddr())}
	r.clickhouse.Stderr = os.Stderr
	output, err := r.clickhouse.StdoutPipe()
	if err != nil {
		return err
	}
	if err := r.clickhouse.Start(); err != nil {
		return err
	}
	if r.url, err = bufio.NewReader(output).ReadString('\n'); err != nil {
		return fmt.Errorf("ClickHouse did not start: %w", err)
	}
	r.url = strings.TrimSpace(r.url)
	r.conn, err = r.connect("")
	return err
}

func (r *rig) connect(database string) (driver.Conn, error) {
	options, err := clickhouse.ParseDSN(r.url + "/" + database)
	if err != nil {
		return nil, err
	}
	return clickhouse.Open(options)
}

func (r *rig) number(query string) (n float64, err error) {
	err = r.conn.QueryRow(r.ctx, "SELECT toFloat64(assumeNotNull(("+query+")))").Scan(&n)
	return n, err
}

// until polls ten times a second, which both pipelines pay for.
func (r *rig) until(what string, done func() (bool, error)) error {
	for deadline := time.Now().Add(20 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if ok, err := done(); ok || err != nil || r.ctx.Err() != nil {
			return cmp.Or(err, r.ctx.Err())
		}
	}
	return fmt.Errorf("gave up waiting for %s", what)
}

// A pipeline is Faultline or the peer, on an empty database.
type pipeline struct {
	process
	rig                 *rig
	database, dir, addr string
	// ui is empty for the peer.
	ui string
}

func (p *pipeline) traces() string { return "http://" + p.addr + "/v1/traces" }

func (r *rig) startFaultline() (*pipeline, error) {
	p := &pipeline{rig: r, database: "faultline", dir: filepath.Join(r.dir, "queue"), addr: freeAddr(), ui: freeAddr()}
	p.Cmd = exec.Command(r.binary, "serve", "--data-dir", p.dir, "--otlp-http-addr", p.addr, "--otlp-grpc-addr", freeAddr(), "--ui-addr", p.ui)
	p.Env = append(os.Environ(), "FAULTLINE_CLICKHOUSE_URL="+r.url)
	return p, p.start(func() bool { return p.get("/readyz") == "ready\n" })
}

func (r *rig) startPeer() (*pipeline, error) {
	p := &pipeline{rig: r, database: "peer", dir: filepath.Join(r.dir, "queue"), addr: freeAddr()}
	p.Cmd = exec.Command(*collector, "--config", *peerConfig)
	p.Env = append(os.Environ(), "OTLP_ADDR="+p.addr, "CLICKHOUSE_DSN="+r.url, "QUEUE_DIR="+p.dir)
	return p, p.start(func() bool {
		conn, err := net.Dial("tcp", p.addr)
		return err == nil && conn.Close() == nil
	})
}

func (p *pipeline) start(ready func() bool) error {
	var log bytes.Buffer
	p.Stderr = &log
	if err := p.Start(); err != nil {
		return err
	}
	for deadline := time.Now().Add(time.Minute); !ready(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.stop()
			return fmt.Errorf("%s did not start:\n%s", p.database, &log)
		}
	}
	return nil
}

// remove stops the pipeline and drops its data, so that its merges are not charged to the next.
func (p *pipeline) remove() {
	p.stop()
	_ = p.rig.conn.Exec(context.WithoutCancel(p.rig.ctx), "DROP DATABASE IF EXISTS "+p.database+" SYNC")
	_ = os.RemoveAll(p.dir)
}

func (p *pipeline) get(path string) string {
	answer, err := http.Get("http://" + p.ui + path)
	if err != nil {
		return ""
	}
	defer answer.Body.Close()
	text, _ := io.ReadAll(answer.Body)
	return string(text)
}

func (p *pipeline) metric(name string) (value float64) {
	_, rest, _ := strings.Cut(p.get("/metrics"), "\nfaultline_"+name+" ")
	_, _ = fmt.Sscan(rest, &value)
	return value
}

// shows reports whether a query finds all that was sent: for Faultline, with every cause right.
func (p *pipeline) shows(truth workload.Truth) (bool, error) {
	if p.ui == "" {
		rows, err := p.rig.number("SELECT count() FROM peer.otel_traces")
		return int64(rows) >= truth.Spans, err
	}
	// As cheap to ask as the peer's count, so that watching costs both the same.
	if marked, err := p.rig.number("SELECT sum(pending) FROM faultline.marks WHERE grain = 5"); marked > 0 || err != nil {
		return false, err
	}
	var counts []struct {
		Category string `ch:"category"`
		Calls    int64  `ch:"n"`
	}
	err := p.rig.conn.Select(p.rig.ctx, &counts, `
		SELECT category, toInt64(sum(calls)) AS n
		FROM faultline.calls(since = now() - INTERVAL 31 DAY, until = now() + 5, step = 0) GROUP BY category`)
	var total int64
	failed := map[classify.Category]int64{}
	for _, c := range counts {
		if total += c.Calls; c.Category != string(classify.OK) {
			failed[classify.Category(c.Category)] = c.Calls
		}
	}
	return total == truth.Calls && maps.Equal(failed, truth.Categories), err
}

// cpu is the pipeline's and ClickHouse's. Only Faultline pays for the relay in front of the embedded engine.
func (p *pipeline) cpu() (own, store float64) {
	own, store = p.process.cpu(), p.rig.clickhouse.childrenCPU()
	if p.ui != "" {
		store += p.rig.clickhouse.cpu()
	}
	return own, store
}
