//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/queue"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/internal/testing/workload"
)

func TestForgettingATenantAndAUser(t *testing.T) {
	parallel(t)
	const tenant, user, theirWords = "zyxwq-corp", "ada@example.com", "Qvjxk"
	natsAddr := freeAddr()
	s := newServe(t, t.TempDir(), "--nats-addr", natsAddr)
	s.env = []string{"FAULTLINE_WRITE_TOKEN=writer"}
	s.up()
	forget := func(args ...string) string {
		t.Helper()
		output, err := run(t, []string{"FAULTLINE_TOKEN=writer"}, append([]string{"forget", "--url", s.ui}, args...)...)
		if err != nil {
			t.Fatal(output)
		}
		return output
	}

	// Only the gateway names the tenant and the user, and only the server behind it has the error. Trace 1 is shared.
	call := func(trace, id uint64, age time.Duration, tenant, user, message string) []workload.Span {
		gateway := workload.ToolCall(trace, id, "find", time.Now().Add(-age))
		inner := workload.ToolCall(trace, id+1, "find", gateway.Start.Add(time.Millisecond))
		gateway.Service, gateway.Attrs["tenant.id"], gateway.Attrs["user.id"] = "gateway", tenant, user
		inner.Parent, inner.Took, inner.Message = id, 50*time.Millisecond, message
		return []workload.Span{gateway, inner}
	}
	var bodies [][]byte
	for i, age := range []time.Duration{time.Minute, 50 * time.Hour} {
		trace := uint64(1 + 10*i)
		bodies = append(bodies,
			workload.Protobuf(call(trace, 10, age, tenant, "bob", "HTTP 429 "+theirWords+" for "+tenant)...),
			workload.Protobuf(call(trace+1, 10, age, tenant, "bob", "")...),
			workload.Protobuf(call(trace+2, 10, age, "mixed", user, "HTTP 429 "+theirWords)...),
			workload.Protobuf(call(trace+3, 10, age, "mixed", "cy", "")...),
			workload.Protobuf(call(trace, 20, age, tenant+"-2", "dee", "HTTP 404 Not Found")...))
	}
	for _, body := range bodies {
		s.post(body)
	}
	js := connect(t, "nats://"+natsAddr)
	badEvents := func() {
		_, err := js.Publish(t.Context(), queue.EventsSubject, []byte(`{"tenant":"`+tenant+`","time":"never"}`+"\n"+`{"tenant":"bystander","time":"never"}`))
		must(t, err)
	}
	badEvents()
	s.wantCounts(workload.Truth{Calls: 10, Categories: stacktest.Causes{"rate_limited": 4, "not_found": 2}})
	s.await("/metrics", "faultline_dead_letters_waiting 1\n")
	s.sql("CREATE TABLE from_a_later_release (tenant String) ENGINE = MergeTree ORDER BY () SETTINGS old_parts_lifetime = 1, cleanup_delay_period = 1, max_cleanup_delay_period = 1, cleanup_delay_period_random_add = 1 AS SELECT '" + tenant + "'")
	pseudonym := s.sql("SELECT any(caller) FROM failures(since = now() - 3600, until = now()) WHERE tenant = 'mixed'")
	bystander := s.summary("&tenant=" + tenant + "-2")

	if output, err := run(t, nil, "forget", "--url", s.ui, "--tenant", tenant, "--yes"); err == nil || !strings.Contains(output, "write token") {
		t.Errorf("without the token: %s", output)
	}
	wantText(t, forget("--tenant", tenant), " 4  observations", " 1  dead letters", " 1  from_a_later_release", "Nothing was removed")
	if len(filesWith(s.dataDir, tenant)) == 0 || s.summary("").Calls != 10 {
		t.Fatal("the name is in no file to begin with, or the preview has removed something")
	}

	// The server dies between writing the stubs and deleting the rest.
	newProcess(t, "/usr/bin/env", "FAULTLINE_TOKEN=writer", binary, "forget", "--url", s.ui, "--user", user, "--yes").start()
	eventually(t, func() string { return unless(s.summary("").Calls == 8, "the user's calls are still counted") })
	order := client.Request{Method: http.MethodPost, Path: server.ErasurePath, Body: []byte(`{"tenant":"` + tenant + `","action":"erase"}`)}
	must(t, (&client.Client{HTTP: http.DefaultClient, URL: s.ui, Token: "writer"}).JSON(t.Context(), order, new(any)))
	s.kill()
	s.up()
	wantText(t, forget("--tenant", tenant, "--yes"), "being erased already", "Erased")
	wantText(t, s.printed(), "resumed=true")
	wantText(t, forget("--user", pseudonym), "Nothing is stored", "forgotten before")
	left := workload.Truth{Calls: 4, Categories: stacktest.Causes{"not_found": 2}}
	wantGone := func(texts ...string) {
		t.Helper()
		s.wantCounts(left)
		for _, text := range texts {
			if files := filesWith(s.dataDir, text); len(files) > 0 {
				t.Errorf("%q is still in %v", text, files)
			}
		}
		// Compression can hide a name in a file, and a mask can hide it from a query.
		for table := range strings.FieldsSeq(s.sql("SELECT name FROM system.tables WHERE database = 'faultline' AND total_rows > 0")) {
			rows := s.sql(fmt.Sprintf("SELECT toString(tuple(*)) FROM %s SETTINGS apply_deleted_mask = 0", table))
			for _, text := range texts {
				if strings.Contains(strings.ReplaceAll(rows, tenant+"-2", ""), text) {
					t.Errorf("%q is still in the table %s", text, table)
				}
			}
		}
	}
	wantGone(tenant, pseudonym, theirWords)
	if after := s.summary("&tenant=" + tenant + "-2"); !reflect.DeepEqual(after, bystander) {
		t.Errorf("another tenant's figures went from %v to %v", bystander, after)
	}
	if letters, _ := run(t, nil, "dead-letters", "list", "--url", s.ui); !strings.Contains(letters, "dead letters: 1") {
		t.Errorf("the rest of the dead letter is gone: %s", letters)
	}

	for _, body := range bodies {
		s.post(body)
	}
	badEvents()
	s.await("/metrics", "faultline_dead_letters_waiting 2\n")
	s.wantCounts(left)
	wantText(t, forget("--tenant", tenant), "Nothing is stored")
	wantGone(pseudonym)

	forget("--tenant", tenant, "--lift")
	eventually(t, func() string {
		s.post(workload.Protobuf(call(99, 10, 0, tenant, "bob", "")...))
		return unless(s.summary("&tenant="+tenant).Calls > 0, "a lifted tenant is not counted")
	})
}

// filesWith lists the files that hold a text, other than as the start of a name that ends in -2.
func filesWith(dir, text string) (files []string) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if content, _ := os.ReadFile(path); bytes.Count(content, []byte(text)) > bytes.Count(content, []byte(text+"-2")) {
			files = append(files, path)
		}
		return nil
	})
	return files
}
