package tap_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/tap"
)

const everything, everythingVersion = "@modelcontextprotocol/server-everything", "2026.8.31"

// onLoopback makes the server, which would listen everywhere, take a free local port and say which.
const onLoopback = `import net from "node:net";
const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function () { return listen.call(this, 0, "127.0.0.1", () => console.error("port " + this.address().port)) };`

func installEverything(t *testing.T) (script string) {
	if _, err := exec.LookPath("npm"); err != nil && os.Getenv("CI") == "" {
		t.Skip("npm is not installed")
	}
	cache, err := os.UserCacheDir()
	must(t, err)
	dir := filepath.Join(cache, "faultline", "server-everything-"+everythingVersion)
	// npm writes the lock file last.
	if _, err := os.Stat(filepath.Join(dir, "package-lock.json")); err != nil {
		out, err := exec.Command("npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", everything+"@"+everythingVersion).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	return filepath.Join(dir, "node_modules", everything, "dist", "index.js")
}

// tour uses the server in every way that has a repeatable result, and returns what came back.
func tour(t *testing.T, transport mcp.Transport) (transcript []string) {
	ctx, progress := t.Context(), make(chan float64, 8)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "tour", Version: "1"}, &mcp.ClientOptions{
		// Offered roots, the server asks for them late, and waits a minute for a client that has left.
		Capabilities:                &mcp.ClientCapabilities{},
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { progress <- r.Params.Progress },
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "decline"}, nil
		},
	}).Connect(ctx, transport, nil)
	must(t, err)
	defer session.Close()
	note := func(result any, err error) {
		text, _ := json.Marshal(result)
		transcript = append(transcript, fmt.Sprint(string(text), err))
	}
	call := func(tool, arguments string) {
		note(session.CallTool(ctx, &mcp.CallToolParams{Meta: mcp.Meta{"progressToken": tool}, Name: tool, Arguments: json.RawMessage(arguments)}))
	}
	note(session.InitializeResult(), nil)
	call("echo", `{"message":"private \"é\"\n"}`)
	call("get-sum", `{"a":1,"b":2}`)
	call("get-tiny-image", `{}`)
	call("get-structured-content", `{"location":"Chicago"}`)
	call("trigger-long-running-operation", `{"duration":0.2,"steps":2}`)
	note([]float64{<-progress, <-progress}, nil)
	call("trigger-elicitation-request", `{}`)
	call("get-sum", `{"a":"one"}`)
	call("missing", `{}`)
	note(session.ListTools(ctx, nil))
	note(session.ListResources(ctx, nil))
	note(session.ReadResource(ctx, &mcp.ReadResourceParams{URI: "demo://resource/static/document/features.md"}))
	note(session.GetPrompt(ctx, &mcp.GetPromptParams{Name: "simple-prompt"}))
	return transcript
}

func TestTheReferenceServerBehavesTheSame(t *testing.T) {
	script := installEverything(t)
	spans := collect(t)
	check := func(direct, through []string) {
		t.Helper()
		for i := range direct {
			equal(t, fmt.Sprint("step ", i), through[i], direct[i])
		}
		var causes []classify.Category
		for len(spans.spans) > 0 {
			if s := spans.next(); s.Method == "tools/call" {
				causes = append(causes, s.Category)
				equal(t, "names", s.Client+" "+s.Server, "tour mcp-servers/everything")
			} else if s.Category != classify.OK && s.Method != "server/discover" { // The server is older than that probe.
				t.Errorf("%s: %s, from %+v", s.Name(), s.Category, s.Evidence)
			}
		}
		equal(t, "causes", fmt.Sprint(causes), fmt.Sprint(append(slices.Repeat([]classify.Category{classify.OK}, 6), classify.InvalidArguments, classify.UnknownTool)))
	}
	check(tour(t, command("node", script, "stdio")), tour(t, command(tapped("node", script, "stdio")...)))

	_, out, line := launch(t, "node", "--import", "data:text/javascript,"+url.PathEscape(onLoopback), script, "streamableHttp")
	for !strings.HasPrefix(line, "port ") {
		var err error
		line, err = out.ReadString('\n')
		must(t, err)
	}
	upstream := "http://127.0.0.1:" + strings.Fields(line)[1] + "/mcp"
	address, stop := startProxy(t, tap.Options{}, upstream)
	through := tour(t, &mcp.StreamableClientTransport{Endpoint: address + "/mcp"})
	stop()
	check(tour(t, &mcp.StreamableClientTransport{Endpoint: upstream}), through)
	spans.lacks("private")
}
