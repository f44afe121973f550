package alerts

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
)

// link is the path of the page with the calls that fired an alert. Its times are fixed, so that it
// shows the same calls when somebody follows it the next day.
func (r *Rule) link(labels map[string]string, started time.Time, ended *time.Time) string {
	filter := url.Values{"since": {started.Add(-r.lookback).UTC().Format(time.RFC3339)}}
	if ended != nil {
		filter.Set("until", ended.Add(5*time.Minute).UTC().Format(time.RFC3339))
	}
	for _, name := range r.Labels {
		if labels[name] != "" {
			filter.Set(name, labels[name])
		}
	}
	if r.isByServer() {
		filter.Set("server", cmp.Or(labels["server"], dashboards.Unnamed))
	}
	if r.allMethods {
		filter.Set("method", "all")
	}
	return "/d/" + r.Dashboard + "?" + filter.Encode()
}

// grafanaLink is link as one of Grafana's templates, which do not know when an alert started.
func (r *Rule) grafanaLink() string {
	link := fmt.Sprintf(`{{ reReplaceAll "/+$" "" (print externalURL) }}/d/%s?from=now-%.0fh&to=now`, r.Dashboard, r.lookback.Hours())
	if r.allMethods {
		link += "&var-method=all"
	}
	if r.isByServer() {
		link += `&var-server={{ printf "%X" (or $labels.server ` + strconv.Quote(dashboards.Unnamed) + `) }}{{ with $labels.tenant }}&var-tenant={{ printf "%X" . }}{{ end }}`
	}
	return link
}

func (r *Rule) runbookURL(uiURL string) string {
	return strings.TrimSuffix(uiURL, "/") + "/runbooks/" + r.Name
}
