package record_test

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/mcp-faultline/faultline/ingest/record"
)

func TestFold(t *testing.T) {
	for _, key := range []string{"mcp.tool.name", "mcp_tool_name", "mcpToolName", "MCPToolName", " MCP Tool-Name ", "@mcp__tool.name", "attributes.mcp.tool_name"} {
		if got := record.Fold(key); got != "mcp.tool.name" {
			t.Errorf("%q is %q", key, got)
		}
	}
}

func TestFromText(t *testing.T) {
	f := func(line, want string) {
		t.Helper()
		if got, _ := record.FromText(line); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", line, got, want)
		}
	}
	f(`a=1 b="x \"y\" c=2" d= e='é'`, `{"a":"1","b":"x \"y\" c=2","d":"","e":"é","log.text":""}`)
	f(`url=/a?b=c why=timed out, r={"a": "} x=1"} z=1`, `{"url":"/a?b=c","why":"timed out","r":"{\"a\": \"} x=1\"}","z":"1","log.text":""}`)
	f("2026-12-01T12:00:00Z\tinfo\trequest a=1", `{"a":"1","logged.at":"2026-12-01T12:00:00Z","log.level":"info","log.text":"request"}`)
	f(`app - WARNING - called {'a': None}`, `{"a": null,"log.level":"WARNING","log.text":"called"}`)
}

func FuzzStream(f *testing.F) {
	f.Add("time;tool\n1;\"a\n")
	f.Add("x a='b\\ c={\n{'a': \"\\x\"}\n{\"data\":[{}]}\n[1")
	f.Fuzz(func(t *testing.T, input string) {
		for s := record.NewStream(strings.NewReader(input)); ; {
			item, err := s.Next()
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil || item.Err == nil && !json.Valid(item.JSON) {
				t.Fatalf("%q, %v", item.JSON, err)
			}
		}
	})
}
