package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestAlertsTestTriesEveryReceiver(t *testing.T) {
	statuses := make(chan string, 2)
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.URL.Path == "/gone" {
			w.WriteHeader(http.StatusGone)
		} else {
			statuses <- gjson.GetBytes(body, "status").Str
		}
	}))
	defer hook.Close()
	t.Setenv("SLACK_URL", hook.URL+"/gone")
	file := filepath.Join(t.TempDir(), "faultline.yaml")
	if err := os.WriteFile(file, []byte("alerts: {receivers: [{type: slack, url_env: SLACK_URL}, {type: webhook, url: '"+hook.URL+"'}]}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"firing", "resolved"} {
		err := (&alertsTestCmd{Config: file, Severity: "warning", Resolve: want == "resolved"}).Run(t.Context())
		if err == nil || !strings.Contains(err.Error(), "receiver 1 (slack): it answered 410") {
			t.Errorf("got %v, want the first receiver's refusal", err)
		}
		if len(statuses) != 1 || <-statuses != want {
			t.Errorf("the second receiver was not sent one %s alert", want)
		}
	}
}
