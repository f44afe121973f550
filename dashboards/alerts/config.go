// Package alerts defines each alert rule once, for Grafana and for Faultline's own evaluator.
package alerts

// Config is the alerts section of the configuration file.
type Config struct{}

// Check returns what is wrong with the section.
func (c *Config) Check() error { return nil }

// An Alert is one firing instance of a rule, in Alertmanager's form.
type Alert struct {
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}
