package web_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

type node struct{ *html.Node }

func parse(t *testing.T, r io.Reader) node {
	t.Helper()
	root, err := html.Parse(r)
	stacktest.Must(t, err)
	return node{root}
}

func get(t *testing.T, address string, status int) node {
	t.Helper()
	response, err := http.Get(address)
	stacktest.Must(t, err)
	defer response.Body.Close()
	if policy := response.Header.Get("Content-Security-Policy"); response.StatusCode != status || !strings.HasPrefix(policy, "default-src 'none'") {
		t.Fatalf("%s: status %d and policy %q; want %d", address, response.StatusCode, policy, status)
	}
	return parse(t, response.Body)
}

func (n node) attr(name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// all finds the elements with a tag, a .class or an #id.
func (n node) all(selector string) (found []node) {
	for d := range n.Descendants() {
		e := node{d}
		name, isClass := strings.CutPrefix(selector, ".")
		if d.Type == html.ElementNode && (d.Data == selector || "#"+e.attr("id") == selector || isClass && slices.Contains(strings.Fields(e.attr("class")), name)) {
			found = append(found, e)
		}
	}
	return found
}

func (n node) text() string {
	var words []string
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			words = append(words, strings.Fields(d.Data)...)
		}
	}
	return strings.Join(words, " ")
}

func (n node) shows(t *testing.T, selector, want string) {
	t.Helper()
	var texts []string
	for _, e := range n.all(selector) {
		texts = append(texts, e.text())
	}
	if got := strings.Join(texts, " | "); !strings.Contains(got, want) {
		t.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

func (n node) link(t *testing.T, selector, text string) string {
	t.Helper()
	for _, a := range n.all(selector)[0].all("a") {
		if strings.HasPrefix(a.text(), text) {
			return a.attr("href")
		}
	}
	t.Fatalf("%s has no link %q", selector, text)
	return ""
}

const viewer = "https://traces.example.com/"

// checkWhole fails for a page that stopped short, has a part that failed, lets a name become markup, or leads to another host.
func checkWhole(t *testing.T, page node) {
	t.Helper()
	if len(page.all("#notes")) != 1 {
		t.Errorf("the page stops short: %s", page.text())
	}
	for _, e := range slices.Concat(page.all(".failed"), page.all("marquee")) {
		t.Errorf("the page holds <%s>%.200s", e.Data, e.text())
	}
	for _, e := range slices.Concat(page.all("a"), page.all("img"), page.all("script"), page.all("link")) {
		target := e.attr("href") + e.attr("src")
		if !strings.HasPrefix(target, "/") && !strings.HasPrefix(target, "#") && !strings.HasPrefix(target, viewer) {
			t.Errorf("the page refers to %q", target)
		}
	}
}
