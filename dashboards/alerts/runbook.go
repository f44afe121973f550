package alerts

import (
	"bytes"
	"embed"
	"fmt"
	"net/http"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

//go:embed runbooks
var runbooks embed.FS

// Runbook returns the rule's page, in Markdown.
func (r *Rule) Runbook() ([]byte, error) { return runbooks.ReadFile("runbooks/" + r.Name + ".md") }

const runbookPage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s · Faultline</title>
<style>
:root { color-scheme: light dark }
body { font: 16px/1.55 system-ui, sans-serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse }
th, td { text-align: left; vertical-align: top; padding: .4rem 1rem .4rem 0; border-bottom: 1px solid #8884 }
pre { overflow-x: auto }
</style>
<a href="../d/%s">Dashboard</a>
%s`

// ServeRunbook serves the page of the rule in the path's value name.
func ServeRunbook(w http.ResponseWriter, r *http.Request) {
	rule := Find(r.PathValue("name"))
	if rule == nil {
		http.NotFound(w, r)
		return
	}
	var page bytes.Buffer
	markdown, err := rule.Runbook()
	if err == nil {
		err = goldmark.New(goldmark.WithExtensions(extension.Table)).Convert(markdown, &page)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprintf(w, runbookPage, rule.Name, rule.Dashboard, &page)
}
