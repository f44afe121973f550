package notify

import (
	"cmp"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
)

// A format is one type of receiver's way of being told.
type format struct {
	// batch is the most alerts in one request, and paced allows one request at a time.
	batch int
	paced bool
	body  func(notices []*notice, now time.Time) any
}

var formats = map[string]format{
	alerts.Alertmanager: {batch: 100, body: alertmanagerBody},
	alerts.Webhook:      {batch: 1, body: webhookBody},
	alerts.Slack:        {batch: 10, paced: true, body: slackBody},
}

type object = map[string]any

func (n *notice) status() string {
	if n.ended.IsZero() {
		return "firing"
	}
	return "resolved"
}

func (n *notice) wire(endsAt time.Time) object {
	return object{
		"labels": n.Labels, "annotations": n.Annotations, "generatorURL": n.Annotations["dashboard_url"],
		"startsAt": cmp.Or(n.StartsAt, n.ended).UTC(), "endsAt": endsAt.UTC(),
	}
}

// alertmanagerBody lets a firing alert last long enough to outlive a restart of Faultline.
// A heartbeat is there to stop, and outlives only two that were lost.
func alertmanagerBody(notices []*notice, now time.Time) any {
	var body []object
	for _, n := range notices {
		lasts := 15 * time.Minute
		if n.Labels["alertname"] == alerts.Heartbeat.Name {
			lasts = 3 * beatEvery
		}
		body = append(body, n.wire(cmp.Or(n.ended, now.Add(lasts))))
	}
	return body
}

// webhookBody has the shape of Alertmanager's own webhook, which most on-call tools take. Each alert is a group.
func webhookBody(notices []*notice, _ time.Time) any {
	n := notices[0]
	alert := n.wire(n.ended)
	alert["status"], alert["fingerprint"] = n.status(), n.Fingerprint()
	externalURL, _, _ := strings.Cut(n.Annotations["runbook_url"], "/runbooks/")
	return object{
		"version": "4", "receiver": "faultline", "status": n.status(), "groupKey": n.Fingerprint(), "truncatedAlerts": 0,
		"groupLabels": n.Labels, "commonLabels": n.Labels, "commonAnnotations": n.Annotations,
		"externalURL": externalURL, "alerts": []object{alert},
	}
}

// slackBody puts everything that outsiders can word into plain text, so that it cannot mention or link.
func slackBody(notices []*notice, _ time.Time) any {
	plain := func(text string) object {
		return object{"type": "section", "text": object{"type": "plain_text", "emoji": false, "text": slackText(text)}}
	}
	var blocks []object
	var titles []string
	for _, n := range notices {
		title := "Resolved, " + n.Labels["alertname"]
		if n.ended.IsZero() {
			title = strings.ToUpper(n.Labels["severity"]) + ", " + n.Labels["alertname"]
		}
		titles = append(titles, title)
		blocks = append(blocks, object{"type": "header", "text": object{"type": "plain_text", "text": title}}, plain(n.Annotations["summary"]))
		if n.ended.IsZero() {
			blocks = append(blocks, plain(n.Annotations["description"]))
		}
		links := "<" + slackText(n.Annotations["dashboard_url"]) + "|Dashboard>  <" + slackText(n.Annotations["runbook_url"]) + "|Runbook>"
		blocks = append(blocks, object{"type": "context", "elements": []object{{"type": "mrkdwn", "verbatim": true, "text": links}}})
	}
	// This is what a phone shows.
	text := strings.Join(titles, "; ")
	if len(notices) == 1 {
		text += ": " + notices[0].Annotations["summary"]
	}
	return object{"text": slackText(text), "mrkdwn": false, "blocks": blocks, "unfurl_links": false, "unfurl_media": false}
}

var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// slackText escapes text, and cuts it between escapes to fit a section.
func slackText(text string) string {
	const limit = 2900
	var escaped strings.Builder
	for _, r := range text {
		if escaped.Len() >= limit {
			return escaped.String() + "…"
		}
		escaped.WriteString(slackEscapes.Replace(string(r)))
	}
	return escaped.String()
}
