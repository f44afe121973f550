package alerts

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mcp-faultline/faultline/classify"
)

// Config is the alerts section of the configuration file. Its zero value is the default.
type Config struct {
	// Receivers are told by serve. With any of them, Grafana's copies of the rules are paused.
	Receivers []Receiver    `yaml:"receivers"`
	Repeat    time.Duration `yaml:"repeat"`
	// Heartbeat is told every minute that alerts are working, for a dead man's switch.
	Heartbeat *Receiver `yaml:"heartbeat"`
	// WeeklyReport is when the receivers get a report of the week. If it is nil, they get none.
	WeeklyReport *Schedule `yaml:"weekly_report"`
	// ExternalURL is the UI address as people reach it.
	ExternalURL string `yaml:"external_url"`

	Thresholds Thresholds  `yaml:"thresholds"`
	Overrides  []Override  `yaml:"overrides"`
	Exclude    []Exclusion `yaml:"exclude"`
	// Silence is the least that SourceSilent waits, and Backlog what BacklogGrowing waits.
	Silence time.Duration `yaml:"silence"`
	Backlog time.Duration `yaml:"backlog"`
}

// DefaultUIURL is where links lead when neither the configuration nor a running server says.
const DefaultUIURL = "http://127.0.0.1:4380"

// A Receiver is where notifications go. Its URL is a secret, so it can come from the environment.
type Receiver struct {
	Type   string `yaml:"type"`
	URL    string `yaml:"url"`
	URLEnv string `yaml:"url_env"`
}

// The types of receiver.
const (
	Alertmanager = "alertmanager"
	Webhook      = "webhook"
	Slack        = "slack"
)

// Thresholds tune the rules. A zero inherits.
type Thresholds struct {
	RateLimitShare float64 `yaml:"rate_limit_share"`
	PaymentShare   float64 `yaml:"payment_share"`
	SpikeFactor    float64 `yaml:"spike_factor"`
	SpikeFloor     float64 `yaml:"spike_floor"`
	PaymentStreak  float64 `yaml:"payment_streak"`
	FailureStreak  float64 `yaml:"failure_streak"`
	Objective      float64 `yaml:"objective"`
	BurnFloor      float64 `yaml:"burn_floor"`
}

// A setting is one threshold, with its default and the open range that it must lie in.
type setting struct{ value, byDefault, above, below float64 }

func (t Thresholds) settings() map[string]setting {
	const many = 1e9
	return map[string]setting{
		"rate_limit_share": {t.RateLimitShare, 0.05, 0, 1},
		"payment_share":    {t.PaymentShare, 0.01, 0, 1},
		"spike_factor":     {t.SpikeFactor, 3, 1, 1000},
		"spike_floor":      {t.SpikeFloor, 10, 0, many},
		"payment_streak":   {t.PaymentStreak, 3, 0, many},
		"failure_streak":   {t.FailureStreak, 5, 0, many},
		"objective":        {t.Objective, 0.99, 0, 1},
		"burn_floor":       {t.BurnFloor, 20, 0, many},
	}
}

// An Override sets thresholds for a server, a tenant, or a tenant on one server.
// A tenant that has one is left out of the server's other traffic, and judged by every rule as a server would be.
type Override struct {
	Server     string `yaml:"server"`
	Tenant     string `yaml:"tenant"`
	Thresholds `yaml:",inline"`
}

// An Exclusion hides the calls that match all of its fields from some rules, or from all.
type Exclusion struct {
	Alerts      []string          `yaml:"alerts"`
	Environment string            `yaml:"environment"`
	Source      string            `yaml:"source"`
	Server      string            `yaml:"server"`
	Tenant      string            `yaml:"tenant"`
	Category    classify.Category `yaml:"category"`
}

// RepeatAfter is how long a webhook or Slack goes without a reminder of a firing alert.
func (c *Config) RepeatAfter() time.Duration { return cmp.Or(c.Repeat, 4*time.Hour) }

// BacklogAfter is how long data may wait to be counted.
func (c *Config) BacklogAfter() time.Duration { return cmp.Or(c.Backlog, 2*time.Minute) }

// Objectives returns the objective of the burn-rate rules, and the servers that have their own.
func (c *Config) Objectives() (general float64, byServer map[string]float64) {
	byServer = map[string]float64{}
	for _, o := range c.Overrides {
		if o.Tenant == "" && o.Objective != 0 {
			byServer[o.Server] = o.Objective
		}
	}
	s := c.Thresholds.settings()["objective"]
	return cmp.Or(s.value, s.byDefault), byServer
}

// Check returns what is wrong with the section.
func (c *Config) Check() error {
	var problems []error
	refuse := func(format string, args ...any) { problems = append(problems, fmt.Errorf("alerts: "+format, args...)) }
	for i, r := range c.Receivers {
		if err := r.check(Alertmanager, Webhook, Slack); err != nil {
			refuse("receiver %d: %w", i+1, err)
		}
	}
	if c.Heartbeat != nil {
		if err := c.Heartbeat.check(Alertmanager, Webhook); err != nil {
			refuse("heartbeat: %w", err)
		}
	}
	if c.WeeklyReport != nil {
		if _, err := c.WeeklyReport.Latest(time.Now()); err != nil {
			refuse("weekly_report: %w", err)
		} else if len(c.Receivers) == 0 {
			refuse("weekly_report needs a receiver to go to")
		}
	}
	if c.ExternalURL != "" && !IsWebURL(c.ExternalURL) {
		refuse("external_url must start with http:// or https://")
	}
	for name, d := range map[string]time.Duration{"repeat": c.Repeat, "silence": c.Silence, "backlog": c.Backlog} {
		if d != 0 && d < time.Minute {
			refuse("%s is %v; want 1m or more", name, d)
		}
	}
	checkThresholds := func(where string, t Thresholds) {
		for name, s := range t.settings() {
			if ok := s.value == 0 || s.value > s.above && s.value < s.below; !ok {
				refuse("%s: %s is %v; want more than %v and less than %.0f, such as %v", where, name, s.value, s.above, s.below, s.byDefault)
			}
		}
	}
	checkThresholds("thresholds", c.Thresholds)
	for i, o := range c.Overrides {
		checkThresholds(fmt.Sprint("override ", i+1), o.Thresholds)
		if o.Server == "" && o.Tenant == "" {
			refuse("override %d names no server or tenant", i+1)
		}
		if slices.ContainsFunc(c.Overrides[:i], func(p Override) bool { return p.Server == o.Server && p.Tenant == o.Tenant }) {
			refuse("override %d names the same server and tenant as an earlier one", i+1)
		}
	}
	for i, e := range c.Exclude {
		if err := e.check(); err != nil {
			refuse("exclusion %d: %w", i+1, err)
		}
	}
	return errors.Join(problems...)
}

func (r *Receiver) check(types ...string) error {
	switch {
	case !slices.Contains(types, r.Type):
		return fmt.Errorf("type must be %s", strings.Join(types, " or "))
	case (r.URL == "") == (r.URLEnv == ""):
		return errors.New("it needs either url or url_env")
	case r.URL != "" && !IsWebURL(r.URL):
		return errors.New("url must start with http:// or https://")
	}
	return nil
}

func (e *Exclusion) check() error {
	if e.Category != "" && !slices.Contains(classify.Categories(), e.Category) {
		return fmt.Errorf("there is no category %q", e.Category)
	}
	if len(e.Alerts) == 0 && e.Environment+e.Source == "" && !e.namesCalls() {
		return errors.New("it names nothing")
	}
	for _, name := range e.Alerts {
		switch rule := Find(name); {
		case rule == nil:
			return fmt.Errorf("there is no alert %q", name)
		case !e.covers(rule):
			return fmt.Errorf("%s cannot be narrowed by those fields", name)
		}
	}
	return nil
}

// namesCalls reports whether it uses a field that calls have and sources do not.
func (e *Exclusion) namesCalls() bool { return e.Server+e.Tenant+string(e.Category) != "" }

func (e *Exclusion) covers(r *Rule) bool {
	named := len(e.Alerts) == 0 || slices.Contains(e.Alerts, r.Name)
	return named && len(r.Labels) > 0 && (r.isByServer() || !e.namesCalls())
}

// IsWebURL reports whether text is an absolute HTTP or HTTPS URL.
func IsWebURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}
