package alerts

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestCheck(t *testing.T) {
	f := func(section, want string) {
		t.Helper()
		var c Config
		err := yaml.Unmarshal([]byte(section), &c)
		if err == nil {
			err = c.Check()
		}
		if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET")) {
			t.Errorf("%s: got %v, want %q", section, err, want)
		}
	}
	f(`{}`, "")
	f(`{repeat: 1h, receivers: [{type: slack, url_env: X}], overrides: [{tenant: a, objective: 0.999}], exclude: [{alerts: [SourceSilent]}]}`, "")
	f(`receivers: [{type: pager, url: "https://x"}]`, "type must be")
	f(`receivers: [{type: slack}]`, "either url or url_env")
	f(`receivers: [{type: slack, url: hooks.example/SECRET}]`, "must start with http")
	f(`heartbeat: {type: webhook, url_env: X}`, "")
	f(`heartbeat: {type: slack, url_env: X}`, "heartbeat: type must be alertmanager or webhook")
	f(`weekly_report: {day: mon}`, "not a day such as monday")
	f(`weekly_report: {at: 9am}`, "not a time such as 09:00")
	f(`weekly_report: {day: Friday, at: 17:30, timezone: Europe/Madrid}`, "needs a receiver")
	f(`external_url: faultline.example`, "must start with http")
	f(`repeat: 5s`, "1m or more")
	f(`thresholds: {rate_limit_share: 20}`, "rate_limit_share is 20")
	f(`thresholds: {objective: .nan}`, "objective is NaN")
	f(`overrides: [{spike_floor: 5}]`, "names no server or tenant")
	f(`overrides: [{server: a, spike_factor: 0.5}]`, "spike_factor is 0.5")
	f(`overrides: [{server: a}, {server: a}]`, "the same server")
	f(`exclude: [{}]`, "names nothing")
	f(`exclude: [{category: rate_limit}]`, "no category")
	f(`exclude: [{alerts: [Spike]}]`, "no alert")
	f(`exclude: [{alerts: [SourceSilent], server: a}]`, "cannot be narrowed")
}

func TestEveryRuleHasARunbook(t *testing.T) {
	for _, rule := range Rules {
		if page, err := rule.Runbook(); err != nil || !strings.HasPrefix(string(page), "# "+rule.Name+"\n") {
			t.Errorf("%s has no runbook under its name: %v", rule.Name, err)
		}
	}
}
