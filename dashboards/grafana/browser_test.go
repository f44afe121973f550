package grafana_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/grafana"
	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

// This file does to a dashboard's JSON what Grafana and its ClickHouse plugin would.

var all = dashboards.All(dashboards.Options{Objective: 0.99, ServerObjectives: map[string]float64{hostile: 0.9}, Fixes: emitter.Fixes()})

type dashboardJSON struct {
	text       []byte
	Editable   bool
	Templating struct {
		List []struct {
			Name, Type, Query string
			Refresh           int
		}
	}
	Panels []struct {
		ID                 int
		Title, Description string
		GridPos            struct{ X, Y, W, H int }
		Datasource         struct{ UID string }
		FieldConfig        struct{ Defaults struct{ Unit string } }
		Targets            []struct {
			RawSQL string
			Format int
		}
	}
}

func generated(t *testing.T, uid string) dashboardJSON {
	t.Helper()
	files, err := grafana.Files(all, grafana.Options{UIURL: "http://ui/"})
	stacktest.Must(t, err)
	d := dashboardJSON{text: files["dashboards/faultline/"+uid+".json"]}
	stacktest.Must(t, json.Unmarshal(d.text, &d))
	return d
}

// A viewer has chosen a range, and values for some variables. The others are All.
type viewer struct {
	from, to time.Time
	chosen   map[string][]string
}

var percentEncoded = regexp.MustCompile(`\$\{(\w+):percentencode\}`)

func (v viewer) expand(t *testing.T, sql string) string {
	t.Helper()
	for {
		before, rest, found := strings.Cut(sql, "$__conditionalAll(")
		if !found {
			break
		}
		args, after := splitArguments(rest)
		if len(args) != 2 {
			t.Fatalf("$__conditionalAll has the arguments %q", args)
		}
		if len(v.chosen[strings.TrimPrefix(strings.TrimSpace(args[1]), "$")]) == 0 {
			args[0] = "1=1"
		}
		sql = before + args[0] + after
	}
	sql = percentEncoded.ReplaceAllStringFunc(sql, func(reference string) string {
		values := v.chosen[percentEncoded.FindStringSubmatch(reference)[1]]
		text := strings.Join(values, ",")
		if len(values) > 1 {
			text = "{" + text + "}"
		}
		return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
	})
	sql = strings.NewReplacer("$__fromTime", fmt.Sprintf("toDateTime(%d)", v.from.Unix()), "$__toTime", fmt.Sprintf("toDateTime(%d)", v.to.Unix())).Replace(sql)
	if strings.Contains(sql, "$") {
		t.Fatalf("a $ is left in:\n%s", sql)
	}
	return sql
}

// splitArguments pays no heed to quotes, like the plugin.
func splitArguments(text string) (args []string, after string) {
	depth, start := 0, 0
	for i, c := range text {
		switch {
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case c == ')':
			return append(args, text[start:i]), text[i+1:]
		case c == ',' && depth == 0:
			args, start = append(args, text[start:i]), i+1
		}
	}
	return nil, ""
}
