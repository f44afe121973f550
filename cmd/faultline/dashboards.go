package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/dashboards/grafana"
	"github.com/mcp-faultline/faultline/internal/server/config"
)

type dashboardsCmd struct {
	Out             string `help:"Where to write the provisioning tree." required:"" type:"path" placeholder:"DIR"`
	Config          string `help:"The YAML file that serve uses, for its alerts section." type:"existingfile" placeholder:"FILE"`
	ProvisioningDir string `help:"Where Grafana will find the tree." default:"/etc/grafana/provisioning"`

	DBHost string `help:"ClickHouse's host, as Grafana reaches it." name:"db-host" default:"clickhouse" group:"Data source"`
	DBPort uint16 `help:"Its native protocol's port." name:"db-port" default:"9000" group:"Data source"`
	DBTLS  bool   `help:"Connect with TLS." name:"db-tls" group:"Data source"`
	DBUser string `help:"A read-only user." name:"db-user" default:"grafana" group:"Data source"`
	DBName string `help:"Faultline's database." name:"db-name" default:"faultline" group:"Data source"`
}

func (*dashboardsCmd) Help() string {
	return `The files hold no password: Grafana reads it from FAULTLINE_GRAFANA_DB_PASSWORD in its own environment.

Example:

	faultline dashboards --out provisioning --db-host clickhouse.internal`
}

func (c *dashboardsCmd) Run() error {
	cfg, err := config.Load(c.Config)
	if err != nil {
		return err
	}
	files, err := grafana.Files(cfg.Dashboards(), grafana.Options{
		Host: c.DBHost, Port: int(c.DBPort), TLS: c.DBTLS, User: c.DBUser, Database: c.DBName, ProvisioningDir: c.ProvisioningDir,
		UIURL: cmp.Or(cfg.Alerts.ExternalURL, alerts.DefaultUIURL),
	})
	if err != nil {
		return err
	}
	rules, err := alerts.GrafanaFiles(cfg.Alerts)
	if err != nil {
		return err
	}
	maps.Copy(files, rules)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(c.Out, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, files[name], 0o644); err != nil {
			return err
		}
		fmt.Println(path)
	}
	return nil
}
