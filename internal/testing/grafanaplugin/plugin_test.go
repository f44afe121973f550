// Package grafanaplugin_test runs every query that faultline dashboards writes through sqlds and the
// plugin SDK, of which the ClickHouse plugin's back end is made. It is a module of its own, so that
// Faultline does not depend on them.
package grafanaplugin_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"time"

	_ "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/grafana/grafana-plugin-sdk-go/backend"
	"github.com/grafana/grafana-plugin-sdk-go/data"
	"github.com/grafana/grafana-plugin-sdk-go/data/sqlutil"
	"github.com/grafana/sqlds/v5"
)

// plugin stands for the plugin's own part, which is not published as a Go module: its connection,
// its settings, and those of its macros and column types that Faultline uses.
type plugin struct{ url string }

func (p plugin) Connect(context.Context, backend.DataSourceInstanceSettings, json.RawMessage) (*sql.DB, error) {
	return sql.Open("clickhouse", p.url)
}

func (plugin) Settings(context.Context, backend.DataSourceInstanceSettings) sqlds.DriverSettings {
	return sqlds.DriverSettings{Timeout: time.Minute, FillMode: &data.FillMissing{Mode: data.FillModeNull}}
}

func (plugin) Macros() sqlds.Macros {
	dateTime := func(t time.Time) (string, error) { return fmt.Sprintf("toDateTime(%d)", t.Unix()), nil }
	return sqlds.Macros{
		"fromTime": func(q *sqlutil.Query, _ []string) (string, error) { return dateTime(q.TimeRange.From) },
		"toTime":   func(q *sqlutil.Query, _ []string) (string, error) { return dateTime(q.TimeRange.To) },
	}
}

func (plugin) Converters() (converters []sqlutil.Converter) {
	for pattern, value := range map[string]any{
		`String|LowCardinality\(String\)`: "", `DateTime(64)?(\(.*\))?`: time.Time{}, "Bool": false, "Float32": float32(0), "Float64": 0.0,
		"UInt8": uint8(0), "UInt16": uint16(0), "UInt32": uint32(0), "UInt64": uint64(0), "Int32": int32(0), "Int64": int64(0),
	} {
		plain := reflect.TypeOf(value)
		for pattern, kind := range map[string]reflect.Type{pattern: plain, `Nullable\((` + pattern + `)\)`: reflect.PointerTo(plain)} {
			converters = append(converters, sqlutil.Converter{
				InputTypeRegex: regexp.MustCompile("^(" + pattern + ")$"), InputScanType: reflect.PointerTo(kind),
				FrameConverter: sqlutil.FrameConverter{
					FieldType:     data.FieldTypeFor(reflect.Zero(kind).Interface()),
					ConverterFunc: func(in any) (any, error) { return reflect.ValueOf(in).Elem().Interface(), nil },
				},
			})
		}
	}
	return converters
}
