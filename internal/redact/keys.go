package redact

import "strings"

// keyPrefixes start the keys of well-known services.
var keyPrefixes = []string{
	"sk-", "sk_", "rk_live_", "rk_test_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glsa_", "glc_",
	"xoxa-", "xoxb-", "xoxc-", "xoxd-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-", "AIza", "GOCSPX-", "hf_", "npm_", "pypi-", "ntn_", "secret_",
	"lin_api_", "lin_oauth_", "figd_", "shpat_", "shpss_", "shpca_", "dop_v1_", "gsk_", "xai-", "pplx-", "tvly-", "fc-", "sbp_", "sb_secret_",
	"ATATT", "dapi", "sntrys_", "sntryu_", "r8_", "pat-", "phx_", "dckr_pat_", "apify_api_", "nvapi-", "xkeysib-",
}

// prefixesByStart spares most words all but one look-up.
var prefixesByStart = func() (table [256][]string) {
	for _, prefix := range keyPrefixes {
		table[prefix[0]] = append(table[prefix[0]], prefix)
	}
	return table
}()

const leastKeyBytes = 16

// knownKey finds a key that its own shape gives away.
func knownKey(s string, start, end int) finding {
	word := s[start:end]
	found := func(end int) finding { return secret(start, end) }
	switch word[0] {
	case 'p':
		if rest, ok := cutAnyPrefix(word, "pl_key_", "pl_at_", "pl_rt_"); ok && rest != "" {
			return found(end)
		}
	case 'e': // a JWT, or other JSON in base64
		if strings.HasPrefix(word, "eyJ") && len(word) >= 12 {
			return found(dottedEnd(s, end))
		}
	case 'y':
		if word == "ya29" && dottedEnd(s, end)-start >= leastKeyBytes {
			return found(dottedEnd(s, end))
		}
	case 'A':
		if _, ok := cutAnyPrefix(word, "AKIA", "ASIA"); ok && len(word) == 20 && skip(word, 0, upper|digit) == 20 {
			return found(end)
		}
	case '-':
		if word == "-----BEGIN" {
			return privateKey(s, start)
		}
	case 'h', 'd', 'a':
		if strings.HasPrefix(s[end:], ".") {
			return secretPath(s, start)
		}
	}
	return finding{}
}

func prefixedKey(s string, start, end int) finding {
	word := s[start:end]
	if start >= 3 && s[start-3:start] == "SG." && len(word) == 22 { // SendGrid
		return finding{start: start, end: dottedEnd(s, end), kind: credential}
	}
	if rest, ok := cutAnyPrefix(word, prefixesByStart[word[0]]...); ok && looksRandom(rest, leastKeyBytes-4) {
		return finding{start: start, end: end, kind: credential}
	}
	return finding{}
}

func cutAnyPrefix(s string, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(s, prefix); ok {
			return rest, true
		}
	}
	return s, false
}

// dottedEnd returns the end of the parts that follow a word, each after a dot.
func dottedEnd(s string, end int) int {
	for {
		next := skipAny(s, end, ".")
		if next == end || next > end+2 || !is(s, next, wordPart) {
			return skipAny(s, end, "=")
		}
		end = skip(s, next, wordPart)
	}
}

// secretPath finds the URLs whose path is the credential.
func secretPath(s string, start int) finding {
	for _, prefix := range []string{"hooks.slack.com/services/", "hooks.zapier.com/hooks/catch/", "discord.com/api/webhooks/", "api.telegram.org/bot"} {
		if prefix[1] != s[start+1] {
			continue
		}
		if path := spells(s, start, prefix); path > 0 {
			end := path
			for c := at(s, end); c.is(wordPart) || c.in("/:"); c = at(s, end) {
				end = c.end
			}
			return secret(path, end)
		}
	}
	return finding{}
}

// userInfo finds the user:password of a URL that goes on at start, and that is under so
// many layers of URL encoding. A password may hold an @ or a / of its own.
func userInfo(s string, start int, percents uint8) finding {
	const longest = 512
	sign, port := 0, 0
	for i := start; start > 0 && i < start+longest; {
		i = skip(s, i, wordPart)
		c := at(s, i)
		if c.percents > percents {
			i = c.end
			continue
		}
		if c.char <= ' ' || c.in(`"'<>`) || c.in("/?#") && (port == 0 || skip(s, port, digit) == i || sign > 0 && strings.Contains(s[sign:i], ".")) {
			break
		}
		switch c.char {
		case '@':
			sign = i
		case ':':
			port = c.end
		}
		i = c.end
	}
	return secret(start, sign)
}

// passwordBeforeHost finds the password of user:password@host:port, also as the drivers of
// MySQL and Oracle write it: user:password@tcp(host) and thin:user/password@host:port.
func passwordBeforeHost(s string, local, sign, host int) finding {
	end := skip(s, host, wordPart|mailbox)
	colon := at(s, end)
	port := skip(s, colon.end, digit)
	hasPort := colon.char == ':' && port >= colon.end+2 && port <= colon.end+5 && !is(s, port, letter)
	if !hasPort && spells(s, host, "tcp(") == 0 {
		return finding{}
	}
	for start := local; start > sign-longestName; {
		c, i := before(s, start)
		if c.char == ':' || c.char == '/' && strings.Contains(s[max(0, i-longestName):i], "thin") {
			return secret(start, sign)
		}
		if c.char <= ' ' || c.isQuote() || c.in(`\/`) {
			break
		}
		start = i
	}
	return finding{}
}

// privateKey finds a PEM block, or as much of one as there is before its string ends.
func privateKey(s string, start int) finding {
	const longestHeader = len("-----BEGIN ENCRYPTED PRIVATE KEY")
	if !strings.Contains(s[start:min(len(s), start+longestHeader)], "PRIVATE KEY") {
		return finding{}
	}
	end := start
	for ; end < len(s) && s[end] != '"' && s[end] != '\''; end++ {
		if strings.HasPrefix(s[end:], "-----END") {
			return finding{start: start, end: skipAny(s, skipAny(s, end+len("-----END"), " ABCDEFGHIJKLMNOPQRSTUVWXYZ"), "-"), kind: credential}
		}
	}
	return finding{start: start, end: len(strings.TrimRight(s[:end], `\`)), kind: credential}
}

// looksRandom tells a generated string from a word or a machine code, by its mix of characters.
func looksRandom(s string, least int) bool {
	if len(s) < least {
		return false
	}
	var seen class
	changes, longest, run := 0, 0, 0
	for i := range len(s) {
		c := classes[s[i]]
		if seen |= c; c&upper != 0 && is(s, i-1, lower) {
			changes++
		}
		if run++; c&(letter|digit) == 0 {
			run = 0
		}
		longest = max(longest, run)
	}
	const longerThanWords = 24
	return seen&digit != 0 && (seen&letter != 0 || longest >= 12) || changes >= 3 && changes*5 >= len(s) || longest >= longerThanWords && changes < 2
}
