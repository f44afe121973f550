package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/mcp-faultline/faultline/classify"
)

const byteOrderMark = "\uFEFF"

var categories = classify.Categories()

// classOf returns the model's number for a category, or -1.
func classOf(category classify.Category) int { return slices.Index(categories, category) }

// A labelled is a real failure and the category that it should get.
type labelled struct {
	ID     string `json:"id"`
	Source string `json:"source"`
	Event  event  `json:"event"`
	Want   struct {
		Category classify.Category   `json:"category"`
		AlsoOK   []classify.Category `json:"also_ok"`
	} `json:"want"`

	file     string
	isUnread bool // nobody who wrote a rule has read its project's failures
}

// An event holds those of an event's fields that bear on its category.
type event struct {
	Server         string            `json:"server"`
	Tool           string            `json:"tool"`
	Method         string            `json:"method"`
	HTTPMethod     string            `json:"http_method"`
	HTTPStatus     int               `json:"http_status"`
	Headers        map[string]string `json:"headers"`
	CredentialSent *bool             `json:"credential_sent"`
	Response       textOrJSON        `json:"response"`
	Error          textOrJSON        `json:"error"`
	ErrorType      string            `json:"error_type"`
}

// textOrJSON is a string's text, or the JSON of any other value.
type textOrJSON string

func (t *textOrJSON) UnmarshalJSON(value []byte) error {
	if json.Unmarshal(value, (*string)(t)) == nil {
		return nil
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, value)
	*t = textOrJSON(compact.String())
	return err
}

func (e *event) evidence() classify.Evidence {
	return classify.Evidence{
		Server: e.Server, Tool: e.Tool, Method: cmp.Or(e.Method, "tools/call"), HTTPMethod: e.HTTPMethod, HTTPStatus: e.HTTPStatus, Headers: e.Headers,
		CredentialSent: e.CredentialSent, Response: string(e.Response), Error: string(e.Error), ErrorType: e.ErrorType,
	}
}

// project names where a failure comes from: a repository, a site or a library. One project's failures resemble each other.
func (l *labelled) project() string {
	address, err := url.Parse(strings.ToLower(l.Source))
	if err != nil || address.Host == "" {
		name, _, _ := strings.Cut(l.Source, " ")
		return cmp.Or(name, l.ID)
	}
	if path := strings.Split(address.Path, "/"); address.Host == "github.com" && len(path) > 2 {
		return address.Host + strings.Join(path[:3], "/")
	}
	return address.Host
}

func (l *labelled) accepts(category classify.Category) bool {
	return category == l.Want.Category || slices.Contains(l.Want.AlsoOK, category)
}

// readLabelled reads a file of JSON objects. It leaves out the successes, which the model is never asked about.
func readLabelled(path string) ([]labelled, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var all []labelled
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(content, []byte(byteOrderMark))))
	for n := 1; decoder.More(); n++ {
		l := labelled{ID: fmt.Sprint("case ", n)}
		if err := decoder.Decode(&l); err != nil {
			return nil, fmt.Errorf("%s: case %d: %w", path, n, err)
		}
		if l.Want.Category != classify.OK && classOf(l.Want.Category) < 0 {
			return nil, fmt.Errorf("%s: case %d: want.category is %q, which is no category", path, n, l.Want.Category)
		}
		for _, other := range l.Want.AlsoOK {
			if other != classify.OK && classOf(other) < 0 {
				return nil, fmt.Errorf("%s: case %d: want.also_ok has %q, which is no category", path, n, other)
			}
		}
		if l.Want.Category != classify.OK && !l.Event.evidence().Succeeded() {
			all = append(all, l)
		}
	}
	return all, nil
}
