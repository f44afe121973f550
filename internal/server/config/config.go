// Package config reads Faultline's YAML configuration file. Each stage defines its own part.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/ingest/emitter"
)

// Config is the file's content. Its zero value is the default.
type Config struct {
	Classify classify.Config `yaml:",inline"`
	Ingest   ingest.Config   `yaml:",inline"`
	Alerts   alerts.Config   `yaml:"alerts"`

	// Modified is when the file was last changed, and zero if there is none.
	Modified time.Time `yaml:"-"`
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
	info, err := file.Stat()
	if err != nil {
		return c, err
	}
	c.Modified = info.ModTime()
	decoder := yaml.NewDecoder(file)
	decoder.KnownFields(true)
	if err := decoder.Decode(&c); err != nil && !errors.Is(err, io.EOF) {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	if err := cmp.Or(c.Ingest.Check(), c.Alerts.Check()); err != nil {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// Dashboards returns the dashboards for this configuration.
func (c *Config) Dashboards() []dashboards.Dashboard {
	o := dashboards.Options{Fixes: emitter.Fixes(c.Ingest.Profiles...)}
	o.Objective, o.ServerObjectives = c.Alerts.Objectives()
	return dashboards.All(o)
}
