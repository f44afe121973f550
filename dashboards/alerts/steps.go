package alerts

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/ext"
	"github.com/ClickHouse/clickhouse-go/v2/lib/column"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/mcp-faultline/faultline/internal/query"
)

//go:embed sql
var sqlFiles embed.FS

// templates holds each file of sql/ under its path there, without the extension.
var templates = func() *template.Template {
	constant := func(sql string) func() string { return func() string { return sql } }
	all := template.New("").Option("missingkey=error").Funcs(template.FuncMap{
		"rate": query.Rate, "ratedCalls": constant(query.RatedCalls), "inRates": constant(query.InRates), "likely": constant(query.Likely),
		"tenantsHeading": constant(tenantsHeading),
	})
	shared, _ := fs.Glob(sqlFiles, "sql/*.sql")
	steps, _ := fs.Glob(sqlFiles, "sql/*/*.sql")
	for _, file := range append(shared, steps...) {
		text, _ := sqlFiles.ReadFile(file)
		template.Must(all.New(strings.TrimSuffix(strings.TrimPrefix(file, "sql/"), ".sql")).Parse(string(text)))
	}
	return all
}()

// A step is one query of a rule. Later steps read its rows as a table of its name, with the columns
// that its first line lists. The last step gives the alerts: the rule's Labels, then summary,
// description and a positive value. If any step has no rows, there are no alerts.
type step struct {
	name, sql string
	columns   []string
}

var (
	gives                 = regexp.MustCompile(`^-- Gives: (.+)`)
	commentsAndBlankLines = regexp.MustCompile(`(?m)^[ \t]*(--.*)?\n`)
)

// render returns the rule's steps at a time, which is SQL for Unix seconds.
func (r *Rule) render(c *Config, now string, stepwise bool) (steps []step, err error) {
	q := ruleQuery{rule: r, config: c, Now: now, Args: r.args, Stepwise: stepwise}
	for _, file := range r.steps {
		var text strings.Builder
		if err := templates.ExecuteTemplate(&text, file, q); err != nil {
			return nil, err
		}
		s := step{name: path.Base(file), sql: strings.TrimSpace(commentsAndBlankLines.ReplaceAllString(text.String(), ""))}
		if listed := gives.FindStringSubmatch(text.String()); listed != nil {
			s.columns = strings.Split(listed[1], ", ")
			s.sql = "SELECT " + listed[1] + " FROM (\n" + s.sql + ")"
		}
		steps, q.Previous = append(steps, s), s.name
	}
	return steps, nil
}

// statement joins the steps into one, for Grafana. Each goes through an array, so that it is worked out
// once. But ClickHouse plans a step anew wherever it is named, so a step should name the one before only
// once: on the right of an inner or right join, which reads nothing on its left if that is empty.
func (r *Rule) statement(c *Config, now string) (string, error) {
	steps, err := r.render(c, now, false)
	if err != nil {
		return "", err
	}
	if len(steps) == 1 {
		return steps[0].sql, nil
	}
	var with []string
	for _, s := range steps[:len(steps)-1] {
		var unpacked []string
		for i, name := range s.columns {
			unpacked = append(unpacked, fmt.Sprintf("row.%d AS %s", i+1, name))
		}
		with = append(with, fmt.Sprintf("%s AS (SELECT %s FROM (SELECT arrayJoin((SELECT groupArray(tuple(*)) FROM (\n%s))) AS row))",
			s.name, strings.Join(unpacked, ", "), s.sql))
	}
	return "WITH\n" + strings.Join(with, ",\n") + "\nSELECT * FROM (\n" + steps[len(steps)-1].sql + ")", nil
}

// Evaluate returns the alerts of a rule that has SQL, as of a time. Their links lead to uiURL.
func (r *Rule) Evaluate(ctx context.Context, conn driver.Conn, c *Config, uiURL string, now time.Time) ([]Alert, error) {
	rows, err := r.lastRows(ctx, conn, c, now)
	var found []Alert
	for _, row := range rows {
		texts := make([]string, len(r.Labels)+2)
		for i := range texts {
			texts[i] = fmt.Sprint(row[i])
		}
		found = append(found, r.Alert(uiURL, now, texts[:len(r.Labels)], texts[len(r.Labels)], texts[len(r.Labels)+1]))
	}
	return found, err
}

// Stirs reports whether the latest calls may hold an alert other than those that are firing.
// That is cheaper to know than the alerts. Only the spike rules can tell: the others always stir.
func (r *Rule) Stirs(ctx context.Context, conn driver.Conn, c *Config, firing []Alert, now time.Time) (bool, error) {
	if r.glance == nil {
		return true, nil
	}
	rest := *c
	rest.Exclude = slices.Clone(c.Exclude)
	for _, a := range firing {
		// An exclusion without a server would hide them all.
		if a.Labels["alertname"] == r.Name && a.Labels["server"] != "" {
			rest.Exclude = append(rest.Exclude, Exclusion{Server: a.Labels["server"], Tenant: a.Labels["tenant"]})
		}
	}
	rows, err := r.glance.lastRows(ctx, conn, &rest, now)
	return len(rows) > 0, err
}

// lastRows runs the steps one by one, and returns the rows of the last.
func (r *Rule) lastRows(ctx context.Context, conn driver.Conn, c *Config, now time.Time) (rows [][]any, err error) {
	// Even planning the first step is too dear for a server with nothing to do.
	if r.Needs > 0 {
		if some, err := query.HasCallsSince(ctx, conn, now.Add(-r.Needs)); !some {
			return nil, err
		}
	}
	steps, err := r.render(c, strconv.FormatInt(now.Unix(), 10), true)
	if err != nil {
		return nil, err
	}
	var tables []*ext.Table
	for _, s := range steps {
		var table *ext.Table
		if table, rows, err = s.run(ctx, conn, tables); err != nil {
			return nil, fmt.Errorf("step %s: %w", s.name, err)
		}
		if tables = append(tables, table); len(rows) == 0 {
			break
		}
	}
	return rows, nil
}

// run sends the earlier steps' rows along with the query, so that it needs no right to write.
func (s step) run(ctx context.Context, conn driver.Conn, earlier []*ext.Table) (*ext.Table, [][]any, error) {
	result, err := conn.Query(clickhouse.Context(ctx, clickhouse.WithExternalTable(earlier...)), s.sql)
	if err != nil {
		return nil, nil, err
	}
	defer result.Close()
	var columns []func(*ext.Table) error
	for _, kind := range result.ColumnTypes() {
		columns = append(columns, ext.Column(kind.Name(), column.Type(kind.DatabaseTypeName())))
	}
	table, err := ext.NewTable(s.name, columns...)
	if err != nil {
		return nil, nil, err
	}
	var rows [][]any
	for result.Next() {
		var row []any
		for _, kind := range result.ColumnTypes() {
			row = append(row, reflect.New(kind.ScanType()).Interface())
		}
		if err := result.Scan(row...); err != nil {
			return nil, nil, err
		}
		for i, cell := range row {
			row[i] = reflect.ValueOf(cell).Elem().Interface()
		}
		if err := table.Append(row...); err != nil {
			return nil, nil, err
		}
		rows = append(rows, row)
	}
	return table, rows, result.Err()
}
