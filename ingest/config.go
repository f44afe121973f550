package ingest

import (
	"fmt"
	"slices"

	"github.com/mcp-faultline/faultline/ingest/emitter"
)

// Config is ingest's part of the configuration file. Its zero value is the default.
type Config struct {
	emitter.Config `yaml:",inline"`
	Sources        map[string]Source `yaml:"sources"`
}

// Source says what a source's telemetry cannot say for itself.
type Source struct {
	// SampleRate is the share of spans that the source keeps, where they do not state it.
	SampleRate float64 `yaml:"sample_rate"`
	// FailuresOnly says whether the source leaves its successes out.
	FailuresOnly *bool `yaml:"failures_only"`
	// CountBy is "spans" or "log": the other signal then only adds evidence.
	CountBy string `yaml:"count_by"`
}

// Check returns the first setting that makes no sense.
func (c *Config) Check() error {
	for name, source := range c.Sources {
		if ok := source.SampleRate == 0 || source.SampleRate >= 1.0/MaxWeight && source.SampleRate <= 1; !ok {
			return fmt.Errorf("sources: %s: sample_rate is %v; want a share from %v to 1, such as 0.05", name, source.SampleRate, 1.0/MaxWeight)
		}
		if !slices.Contains([]string{"", "spans", "log"}, source.CountBy) {
			return fmt.Errorf("sources: %s: count_by is %q; want spans or log", name, source.CountBy)
		}
	}
	return c.Config.Check()
}
