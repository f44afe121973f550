// Package config reads Faultline's YAML configuration file.
package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/ingest/emitter"
)

// Config is the file's content. Its zero value is the default.
type Config struct {
	Classify   classify.Config   `yaml:",inline"`
	Attributes emitter.Mapping   `yaml:"attributes"`
	Sources    map[string]Source `yaml:"sources"`
	Alerts     alerts.Config     `yaml:"alerts"`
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

// Load reads the file at path. An empty path gives the defaults.
func Load(path string) (Config, error) {
	var c Config
	if path == "" {
		return c, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return c, err
	}
	defer file.Close()
	decoder := yaml.NewDecoder(file)
	decoder.KnownFields(true)
	if err := decoder.Decode(&c); err != nil && !errors.Is(err, io.EOF) {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	if err := c.check(); err != nil {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func (c *Config) check() error {
	for name, source := range c.Sources {
		if ok := source.SampleRate >= 0 && source.SampleRate <= 1; !ok {
			return fmt.Errorf("sources: %s: sample_rate is %v; want a share from 0 to 1, such as 0.05", name, source.SampleRate)
		}
		if !slices.Contains([]string{"", "spans", "log"}, source.CountBy) {
			return fmt.Errorf("sources: %s: count_by is %q; want spans or log", name, source.CountBy)
		}
	}
	a := c.Attributes
	if slices.Contains(slices.Concat(a.Environment, a.Server, a.Tool, a.Tenant, a.Client, a.User, a.Credential, a.Result), "") {
		return errors.New("attributes: a name is empty")
	}
	return c.Alerts.Check()
}
