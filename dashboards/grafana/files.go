// Package grafana writes the dashboards as a provisioning tree for Grafana.
package grafana

//go:generate go run ../../cmd/faultline dashboards --out ../../deploy/grafana

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-faultline/faultline/dashboards"
)

// Options say where Grafana finds ClickHouse and the tree.
type Options struct {
	Host           string
	Port           int
	User, Database string
	TLS            bool
	// ProvisioningDir is where the tree will be, as Grafana sees it.
	ProvisioningDir string
	// UIURL is where links to Faultline's own pages lead.
	UIURL string
}

// Files returns the data source, the dashboards and their provider, by path within the tree.
func Files(all []dashboards.Dashboard, o Options) (map[string][]byte, error) {
	type object = map[string]any
	// Grafana reads $NAME in these two files from its environment.
	literal := strings.NewReplacer("$", "$$").Replace
	files := map[string][]byte{}
	for path, content := range map[string]object{
		"datasources/faultline.yaml": {"apiVersion": 1, "datasources": []object{{
			"name": "Faultline", "uid": dashboards.DataSourceUID, "type": dashboards.PluginID, "access": "proxy", "editable": false,
			"jsonData": object{
				"host": literal(o.Host), "port": o.Port, "protocol": "native", "secure": o.TLS,
				"username": literal(o.User), "defaultDatabase": literal(o.Database), "queryTimeout": "60",
			},
			"secureJsonData": object{"password": "$FAULTLINE_GRAFANA_DB_PASSWORD"},
		}}},
		"dashboards/faultline.yaml": {"apiVersion": 1, "providers": []object{{
			"name": "faultline", "orgId": 1, "type": "file", "folder": "Faultline", "allowUiUpdates": false,
			"options": object{"path": literal(strings.TrimSuffix(o.ProvisioningDir, "/")) + "/dashboards/faultline"},
		}}},
	} {
		text := bytes.NewBufferString("# Written by faultline dashboards.\n")
		encoder := yaml.NewEncoder(text)
		encoder.SetIndent(2)
		if err := encoder.Encode(content); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		files[path] = text.Bytes()
	}
	for _, d := range all {
		built, err := build(d, all, strings.TrimSuffix(o.UIURL, "/"))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", d.UID, err)
		}
		text, err := json.MarshalIndent(built, "", "  ")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", d.UID, err)
		}
		files["dashboards/faultline/"+d.UID+".json"] = append(text, '\n')
	}
	return files, nil
}
