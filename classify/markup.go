package classify

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// maxPageText bounds what is read of a page: past its headings, words are the site's and not the error's.
const maxPageText = 400

func tagStart(s string, tags ...string) int {
	for from := 0; ; from++ {
		i := strings.IndexByte(s[from:], '<')
		if i < 0 {
			return -1
		}
		from += i
		for _, tag := range tags {
			// A parser's complaint quotes the start of the page, and is itself the message.
			if len(s)-from > len(tag) && strings.EqualFold(s[from:from+len(tag)], tag) && (from == 0 || s[from-1] != '"' || strings.Contains(s[from:], "</")) {
				return from
			}
		}
	}
}

func htmlStart(s string) int { return tagStart(s, "<!doctype html", "<html", "<head>", "<body>") }

func markupStart(s string) int {
	if start := htmlStart(s); start >= 0 {
		return start
	}
	return tagStart(s, "<?xml", "<Error>", "<ErrorResponse")
}

// readMarkup takes the visible text of an HTML page, or the code and message of an XML error.
func (f *facts) readMarkup(s string, at place) {
	if htmlStart(s) == 0 {
		f.signals |= signalHTML
		f.noteEnvelope("html")
	} else {
		f.noteEnvelope("xml")
	}
	var text strings.Builder
	tokens, element := html.NewTokenizer(strings.NewReader(s)), ""
	for text.Len() < maxPageText {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			break
		}
		if kind != html.TextToken {
			name, _ := tokens.TagName()
			if element = string(name); kind == html.EndTagToken {
				element = ""
			}
			continue
		}
		line := strings.Join(strings.Fields(string(tokens.Text())), " ")
		switch {
		case element == "script" || element == "style" || element == "noscript" || element == "key" || element == "hostid":
		case element == "code" && f.signals&signalHTML == 0:
			f.add(roleCode, line, at)
		case flagNamed([]byte(element)) != memberOther:
			f.readFlag(line, flagNamed([]byte(element)), at)
		case element == "requestid":
			f.details.RequestID = line
		case line != "" && !strings.HasPrefix(line, "at ") && !strings.Contains(text.String(), line):
			text.WriteString(line + "\n")
		}
	}
	f.readProse(head(text.String(), maxPageText), at)
}

var linkTags = regexp.MustCompile(`<a href=[^<>]*>|</a>`)

// withoutLinks keeps the words of the links that some APIs put in a plain message.
func withoutLinks(s string) string {
	if !strings.Contains(s, "</a>") {
		return s
	}
	return linkTags.ReplaceAllLiteralString(s, "")
}
