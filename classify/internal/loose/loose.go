// Package loose reads the structures that programs print into error messages:
// JSON, JSON cut short or badly quoted, and the reprs of Python, JavaScript,
// Ruby and Java. It never fails: it returns what it understood and where it stopped.
package loose

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// MaxDepth is the deepest nesting that Parse follows.
const MaxDepth = 32

// A Kind is the type of a value.
type Kind uint8

// The kinds. Bare is anything without quotes: a number, true, None, a name.
const (
	Object Kind = iota
	Array
	String
	Bare
)

// A Node is one value. A container's members follow it directly, up to End.
type Node struct {
	Key     string
	raw     string
	End     int // the index after this value and all that it holds
	Kind    Kind
	escaped bool
}

// Text returns a string or bare value, with escapes decoded.
func (n *Node) Text() string {
	if n.escaped {
		n.raw, n.escaped = Unescape(n.raw), false
	}
	return n.raw
}

// Parse appends the value at the start of s to dst, and returns how many bytes it read.
func Parse(dst []Node, s string) ([]Node, int) {
	p := parser{s: s, nodes: dst}
	p.value("", 0)
	return p.nodes, p.at
}

type parser struct {
	s     string
	at    int
	nodes []Node
}

// peek skips white space. It returns 0 at the end of the input.
func (p *parser) peek() byte {
	for ; p.at < len(p.s); p.at++ {
		if c := p.s[p.at]; c > ' ' {
			return c
		}
	}
	return 0
}

func (p *parser) value(key string, depth int) bool {
	node := Node{Key: key, End: len(p.nodes) + 1}
	switch c := p.peek(); c {
	case 0:
		return false
	case '{', '[', '(':
		return depth < MaxDepth && p.container(key, c == '{', depth)
	case '"', '\'', '`':
		node.Kind = String
		node.raw, node.escaped = p.quoted()
	default:
		node.Kind, node.raw = Bare, p.bare()
		if node.raw == "" {
			return false
		}
	}
	p.nodes = append(p.nodes, node)
	return true
}

func (p *parser) container(key string, isObject bool, depth int) bool {
	self := len(p.nodes)
	p.nodes = append(p.nodes, Node{Key: key, Kind: Array})
	if isObject {
		p.nodes[self].Kind = Object
	}
	p.at++
	closed := p.members(isObject, depth)
	p.nodes[self].End = len(p.nodes)
	return closed
}

func (p *parser) members(isObject bool, depth int) bool {
	for {
		switch p.peek() {
		case ',':
			p.at++
			continue
		case '}', ']', ')':
			p.at++
			return true
		}
		key, ok := "", true
		if isObject {
			key, ok = p.key()
		}
		if !ok || !p.value(key, depth+1) {
			return false
		}
	}
}

func (p *parser) key() (key string, ok bool) {
	if c := p.peek(); c == '"' || c == '\'' {
		key, _ = p.quoted()
	} else {
		start := p.at
		for p.at < len(p.s) && isNameByte(p.s[p.at]) {
			p.at++
		}
		key = p.s[start:p.at]
	}
	if c := p.peek(); c != ':' && c != '=' {
		return "", false
	}
	p.at++
	if p.at < len(p.s) && p.s[p.at] == '>' {
		p.at++
	}
	return key, true
}

func isNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c == '-'
}

// quoted ends a string only at a quote that a delimiter follows, because
// JSON put together by hand leaves the quotes inside its strings unescaped.
func (p *parser) quoted() (raw string, escaped bool) {
	s, quote, start := p.s, p.s[p.at], p.at+1
	for i := start; i < len(s); i++ {
		switch s[i] {
		case '\\':
			escaped = true
			i++
		case quote:
			p.at = i + 1
			switch p.peek() {
			case 0, ',', ':', '}', ']', ')', '=':
				return s[start:i], escaped
			}
		}
	}
	p.at = len(s)
	return s[start:], escaped
}

func (p *parser) bare() string {
	start, open := p.at, 0
	for ; p.at < len(p.s); p.at++ {
		switch p.s[p.at] {
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			if open--; open < 0 {
				return strings.TrimSpace(p.s[start:p.at])
			}
		case ',', '\n':
			if open == 0 {
				return strings.TrimSpace(p.s[start:p.at])
			}
		}
	}
	return p.s[start:]
}

// Unescape decodes one level of backslash escapes, and keeps those that it does not know.
func Unescape(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	for {
		i := strings.IndexByte(s, '\\')
		if i < 0 || i == len(s)-1 {
			out.WriteString(s)
			return out.String()
		}
		out.WriteString(s[:i])
		s = s[i:]
		if known := strings.IndexByte(`"'\/ntrbf`, s[1]); known >= 0 {
			out.WriteByte("\"'\\/\n\t\r\b\f"[known])
			s = s[2:]
		} else if r, ok := codeUnit(s); ok {
			s = s[6:]
			if low, ok := codeUnit(s); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
				r, s = utf16.DecodeRune(r, low), s[6:]
			}
			out.WriteRune(r)
		} else {
			out.WriteByte('\\')
			s = s[1:]
		}
	}
}

func codeUnit(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	n, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(n), err == nil
}
