package dashboards

import (
	"context"
	"reflect"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// A Result is a query's answer. Each value is a float64 if it is any number, and nil if it is NULL.
type Result struct {
	Columns []string
	Rows    [][]any
}

// Read runs a query whose columns are not known beforehand.
func Read(ctx context.Context, conn driver.Conn, sql string) (Result, error) {
	rows, err := conn.Query(ctx, sql)
	if err != nil {
		return Result{}, err
	}
	defer rows.Close()
	result, types := Result{Columns: rows.Columns()}, rows.ColumnTypes()
	for rows.Next() {
		row := make([]any, len(types))
		for i, t := range types {
			row[i] = reflect.New(t.ScanType()).Interface()
		}
		if err := rows.Scan(row...); err != nil {
			return result, err
		}
		for i := range row {
			row[i] = plain(reflect.ValueOf(row[i]))
		}
		result.Rows = append(result.Rows, row)
	}
	return result, rows.Err()
}

func plain(value reflect.Value) any {
	for value.Kind() == reflect.Pointer {
		value = value.Elem()
	}
	switch {
	case !value.IsValid():
		return nil
	case value.CanInt() || value.CanUint() || value.CanFloat():
		return value.Convert(reflect.TypeFor[float64]()).Float()
	}
	return value.Interface()
}
