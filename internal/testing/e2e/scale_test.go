//go:build linux

package e2e

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

func TestTwoOfEachRoleOnANATSCluster(t *testing.T) {
	parallel(t)
	nodes, url := startNATS(t, 3)
	store, wait := startClickHouse(t), moments()
	roles := map[string][]*serve{}
	for _, role := range []string{"worker", "worker", "ingest", "ingest", "ui", "ui"} {
		s := newServe(t, filepath.Join(t.TempDir(), "unused"), "--roles", role, "--nats-url", url, "--nats-replicas", "3", "--clickhouse-url", store.url)
		s.start()
		roles[role] = append(roles[role], s)
	}
	for _, servers := range roles {
		for _, s := range servers {
			s.wantReady(200)
			if _, err := os.Stat(s.dataDir); err == nil {
				t.Errorf("%s was created by a process that should keep nothing", s.dataDir)
			}
		}
	}
	js := connect(t, url)
	leader := func() (node *process) {
		eventually(t, func() string {
			stream, err := js.Stream(t.Context(), queue.ObservationsStream)
			if err != nil {
				return err.Error()
			}
			cluster := stream.CachedInfo().Cluster
			node = nodes[cluster.Leader]
			return unless(node != nil && len(cluster.Replicas) == 2 && cluster.Replicas[0].Current && cluster.Replicas[1].Current, "not replicated:", cluster)
		})
		return node
	}
	wantShare := func(worker *serve, share string) {
		eventually(t, func() string {
			return unless(worker.metric("faultline_settling "+share+"\n"), "its share is not", share)
		})
	}

	stop := traffic(t, roles["ingest"]...)
	for round := pick(1, 6); round > 0; round-- {
		victim, survivor := roles["worker"][round%2], roles["worker"][1-round%2]
		wantShare(victim, "0.5")
		wantShare(survivor, "0.5")
		wait()
		node := leader()
		node.kill()
		victim.kill()
		wantShare(survivor, "1")
		wait()
		if round > 1 { // The last to be killed stay dead.
			node.start()
			victim.up()
		}
	}
	truth := stop()
	for _, ui := range roles["ui"] {
		ui.wantCounts(truth)
	}
}

func TestTablesShardedOverTwoEngines(t *testing.T) {
	parallel(t)
	const password = "shared-by-the-cluster"
	addrs, shards := []string{freeAddr(), freeAddr()}, ""
	for _, addr := range addrs {
		host, port, _ := strings.Cut(addr, ":")
		shards += fmt.Sprintf("<shard><replica><host>%s</host><port>%s</port><user>faultline</user><password>%s</password></replica></shard>", host, port, password)
	}
	var engines []*clickhouse
	for _, addr := range addrs {
		dataDir := t.TempDir()
		dir := filepath.Join(dataDir, "clickhouse")
		must(t, os.MkdirAll(filepath.Join(dir, "config.d"), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, "password"), []byte(password), 0o600))
		must(t, os.WriteFile(filepath.Join(dir, "config.d", "cluster.xml"), []byte("<clickhouse><remote_servers><pair>"+shards+"</pair></remote_servers></clickhouse>"), 0o600))
		engines = append(engines, newClickHouse(t, dataDir, addr))
	}
	wantInexactRefused(t, engines)
	s, wait := startServe(t, "--clickhouse-url", engines[0].url, "--clickhouse-cluster", "pair"), moments()
	stop := traffic(t, s)
	for range pick(1, 5) {
		wait()
		engines[1].killAll()
		s.wantReady(503)
		engines[1].start()
		s.wantReady(200)
	}
	wait()
	s.wantCounts(stop())

	for _, engine := range engines {
		output, err := run(t, nil, "sql", "--clickhouse-url", engine.url, `
			SELECT (SELECT count() FROM observations_local) > 0, (SELECT count() FROM call_versions_local) > 0,
				(SELECT max(shards) FROM (SELECT uniqExact(_shard_num) AS shards FROM observations GROUP BY trace))`)
		if err != nil || output != "1\t1\t1\n" {
			t.Errorf("each engine must hold data, and each trace lie on one: %q, %v", output, err)
		}
	}
	agents := workload.Simulate(*seed, time.Now().Add(-5*time.Hour), 3)
	s.post(workload.Protobuf(agents.Spans...))
	s.wantOutcomes(agents)
	for _, path := range []string{"/", "/d/faultline-retries", "/api/v1/advice", "/d/faultline-limits", "/d/faultline-causes", "/d/faultline-pipeline", "/api/v1/report", "/api/v1/alerts"} {
		if status, body := get(s.ui + path); status != 200 || strings.Contains(body, "code: ") {
			t.Errorf("%s: %d %.300s", path, status, body[max(0, strings.Index(body, "code: ")):])
		}
	}
	if output, err := run(t, nil, "reclassify", "--since", "1d", "--clickhouse-url", engines[0].url, "--clickhouse-cluster", "pair"); err != nil {
		t.Errorf("reclassify: %s", output)
	}
}

// wantInexactRefused tries the ways in which a query could go to a server that lacks an insert.
func wantInexactRefused(t *testing.T, engines []*clickhouse) {
	balancer, err := net.Listen("tcp", freeAddr())
	must(t, err)
	defer balancer.Close()
	go forward(balancer, func([]byte) bool { return true }, engines[0].addr, engines[1].addr)
	url, addr := engines[0].url, engines[0].addr
	for url, want := range map[string]string{
		strings.Replace(url, addr, balancer.Addr().String(), 1): "the URL leads to several servers",
		strings.Replace(url, addr, addr+","+engines[1].addr, 1): "the URL names 2 servers",
		url + "?cloud_mode=1": "ClickHouse Cloud",
	} {
		s := newServe(t, t.TempDir(), "--clickhouse-url", url)
		s.start()
		eventually(t, func() string { return unless(s.hasExited(), "it has started") })
		wantText(t, s.printed(), "counts could not be exact", want)
	}
}
