package query

import (
	"bufio"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

// Print writes tab-separated rows, or for a terminal aligned ones under a header.
func Print(w io.Writer, rows driver.Rows, terminal bool) error {
	var out interface {
		io.Writer
		Flush() error
	} = bufio.NewWriter(w)
	if terminal && len(rows.Columns()) > 0 {
		out = tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		fmt.Fprintln(out, strings.Join(rows.Columns(), "\t"))
	}
	types := rows.ColumnTypes()
	values, cells := make([]any, len(types)), make([]string, len(types))
	for rows.Next() {
		for i, t := range types {
			values[i] = reflect.New(t.ScanType()).Interface()
		}
		if err := rows.Scan(values...); err != nil {
			return err
		}
		for i, value := range values {
			cells[i] = cell(reflect.ValueOf(value))
		}
		if _, err := fmt.Fprintln(out, strings.Join(cells, "\t")); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return rows.Err()
}

func cell(value reflect.Value) string {
	for value.Kind() == reflect.Pointer {
		if value.IsNil() {
			return `\N`
		}
		value = value.Elem()
	}
	switch v := value.Interface().(type) {
	case time.Time:
		return v.Format("2006-01-02 15:04:05.999999999")
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case float32:
		return strconv.FormatFloat(float64(v), 'f', -1, 32)
	}
	if stringer, ok := value.Addr().Interface().(fmt.Stringer); ok {
		return Escape(stringer.String())
	}
	return Escape(fmt.Sprint(value))
}

// Escape keeps stored text from breaking a row or steering a terminal.
func Escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if r == '\\' || unicode.IsControl(r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
