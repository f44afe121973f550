package record

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/ingest/jsonstream"
)

// envelopes are the keys under which shippers and log viewers keep the line that a program wrote.
var envelopes = []string{"log", "line", "message", "msg", "body", "textPayload", "jsonPayload", "_source", "_raw", "@message", "content"}

// maxEnvelopes bounds how many of them are opened, one inside the other.
const maxEnvelopes = 3

// AddObject adds the members of a JSON object. Those of a line inside it come first, and so win.
func (f *Fields) AddObject(object gjson.Result) { f.addObject(object, maxEnvelopes) }

func (f *Fields) addObject(object gjson.Result, envelopesLeft int) {
	var own Fields
	for key, value := range object.ForEach {
		if envelopesLeft > 0 && (isEnvelope(key.Str) || key.Str == "result" && value.Get("_raw").Exists()) {
			if inner, ok := open(value); ok {
				f.addObject(inner, envelopesLeft-1)
				// Beside keys of its own, a message is also just a message.
				if value.IsObject() || strings.HasPrefix(value.Str, "{") {
					continue
				}
			}
		}
		text := value.String()
		if value.Type == gjson.Number {
			text = value.Raw
		}
		own.Add(key.Str, strings.TrimSpace(text))
	}
	for _, field := range own {
		f.Add(field.Key, field.Value)
	}
}

func isEnvelope(key string) bool {
	for _, envelope := range envelopes {
		if strings.EqualFold(key, envelope) {
			return true
		}
	}
	return false
}

func open(value gjson.Result) (gjson.Result, bool) {
	if value.IsObject() {
		return value, true
	}
	if !strings.ContainsAny(value.Str, "{=") {
		return value, false
	}
	object, structured := FromText(value.Str)
	return gjson.Parse(object), structured
}

var (
	colours     = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	firstPair   = regexp.MustCompile(`(?:^|[\s,;|])([A-Za-z_@][\w.@-]*)=`)
	nextPair    = regexp.MustCompile(`[\s,;|]([A-Za-z_@][\w.@-]*)=`)
	requestLine = regexp.MustCompile(`"([A-Z]+) (/[^ ?]*)\S* HTTP/[\d.]+" (\d+)`)
	stamp       = regexp.MustCompile(`\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d| UTC)?|\d\d/\w{3}/\d{4}:[\d:]{8} [+-]\d{4}`)
	level       = regexp.MustCompile(`^\W*((?i:trace|debug|info|warn|warning|error|fatal|critical))\b\W*|\b(TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b\W*`)
)

// TextKey holds the words of a line of text, apart from its time, its level and its pairs.
const TextKey = "log.text"

// FromText turns a line of text into a JSON object. It is structured if it ends in
// an object or in key=value pairs. The rest gives the time, the level and the message.
func FromText(line string) (object string, structured bool) {
	if line = strings.TrimSpace(strings.ReplaceAll(line, "\u00a0", " ")); line == "" {
		return "{}", false
	}
	if strings.Contains(line, "\x1b") {
		line = colours.ReplaceAllString(line, "")
	}
	prose, members := line, []byte(nil)
	pairs := firstPair.FindStringSubmatchIndex(line)
	if at := strings.IndexByte(line, '{'); at >= 0 && (pairs == nil || at < pairs[0]) {
		if inner, ok := Object(line[at:]); ok {
			prose, pairs, members = line[:at], nil, []byte(strings.TrimSpace(inner[1:len(inner)-1]))
		}
	}
	if pairs != nil {
		prose, members = line[:pairs[2]], appendPairs(nil, line[pairs[2]:])
	}
	structured = len(members) > 0
	if m := requestLine.FindStringSubmatch(prose); structured && m != nil {
		members = appendMember(appendMember(appendMember(members, "http.request.method", m[1]), "url.path", m[2]), "response.code", m[3])
	}
	// Of several times, the program's own comes after those of whatever kept its output.
	if all := stamp.FindAllStringIndex(prose[:min(len(prose), 160)], 2); all != nil {
		at := all[0]
		if len(all) > 1 && all[1][0]-at[1] <= len(" stdout F [") {
			at = all[1]
		}
		members, prose = appendMember(members, "logged.at", prose[at[0]:at[1]]), prose[at[1]:]
	}
	if at := level.FindStringSubmatchIndex(prose); at != nil {
		members = appendMember(members, "log.level", prose[max(at[2], at[4]):max(at[3], at[5])])
		prose = prose[at[1]:]
	}
	if !strings.HasPrefix(line, "{") || !structured {
		members = appendMember(members, TextKey, strings.Trim(prose, " \t|-:,]"))
	}
	return "{" + string(members) + "}", structured
}

// appendPairs reads logfmt as programs really write it: a value may also be in
// single quotes, be bare JSON, or run on over spaces until the next key.
func appendPairs(members []byte, text string) []byte {
	for pairs := 0; text != "" && pairs < MaxFields; pairs++ {
		key, rest, _ := strings.Cut(text, "=")
		value, length := enclosed(rest)
		end, next := len(rest), len(rest)
		if at := nextPair.FindStringSubmatchIndex(rest[length:]); at != nil {
			end, next = length+at[0], length+at[2]
		}
		if length == 0 {
			value = strings.TrimRight(rest[:end], " \t,;|")
		}
		members, text = appendMember(members, key, value), rest[next:]
	}
	return members
}

// enclosed returns the quoted or bracketed value that text starts with, and its length there.
func enclosed(text string) (value string, length int) {
	switch {
	case strings.HasPrefix(text, "{"):
		value = gjson.Parse("[" + text).Get("0").Raw
		return value, len(value)
	case strings.HasPrefix(text, `"`), strings.HasPrefix(text, "'"):
		return quoted(text)
	}
	return "", 0
}

// quoted reads a string in either kind of quotes. One that never ends runs to the end of text.
func quoted(text string) (value string, length int) {
	var out strings.Builder
	rest := text[1:]
	for rest != "" && rest[0] != text[0] {
		r, _, tail, err := strconv.UnquoteChar(rest, text[0])
		if err != nil {
			r, tail = '\\', rest[1:]
		}
		out.WriteRune(r)
		rest = tail
	}
	return out.String(), min(len(text), len(text)-len(rest)+1)
}

func appendMember(members []byte, key, value string) []byte {
	if len(members) > 0 {
		members = append(members, ',')
	}
	return gjson.AppendJSONString(append(gjson.AppendJSONString(members, key), ':'), value)
}

var pythonWords = strings.NewReplacer("True", "true", "False", "false", "None", "null")

// Object returns text as a JSON object, if it is one or is Python's way of printing one.
func Object(text string) (string, bool) {
	if !strings.HasPrefix(text, "{") || !strings.HasSuffix(text, "}") {
		return "", false
	}
	if jsonstream.IsObject([]byte(text)) {
		return text, true
	}
	var out []byte
	for {
		at := strings.IndexAny(text, `'"`)
		if at < 0 {
			out = append(out, pythonWords.Replace(text)...)
			return string(out), jsonstream.IsObject(out)
		}
		value, length := quoted(text[at:])
		out, text = gjson.AppendJSONString(append(out, pythonWords.Replace(text[:at])...), value), text[at+length:]
	}
}
