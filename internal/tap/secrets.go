package tap

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Servers quote the key that they refuse, and not every key has a shape by which
// redaction could know it. But the tap saw what was sent, and can remove just that.

// Shorter values, such as "true", would be struck out of messages that do not quote them.
const (
	minSecretBytes = 8
	// keyLike is for a value whose name does not say that it is a secret.
	keyLike = 16
)

var secretName = regexp.MustCompile(`(?i)auth(?:[^o]|ori[sz]|$)|key|token|secret|passw|credential|signature|jwt|assertion`)

func namesSecret(name string) bool {
	return secretName.MatchString(name) && !strings.Contains(strings.ToLower(name), "idempotency")
}

// without removes the secrets from s, longest first since one may hold another.
func without(secrets []string, s string) string {
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range secrets {
		if len(secret) >= minSecretBytes {
			s = strings.ReplaceAll(s, secret, "[redacted]")
		}
	}
	return s
}

// credentialsIn returns the values of a request's credentials, as it goes upstream.
// The headers among labels only name one.
func credentialsIn(r *http.Request, labels http.Header) (secrets []string) {
	for name, values := range r.Header {
		// Mcp-Param headers mirror arguments, which may well be called key.
		if strings.HasPrefix(name, "Mcp-") || !namesSecret(name) || labels[name] != nil {
			continue
		}
		for _, value := range values {
			// What follows a scheme such as Bearer.
			if value = value[strings.LastIndexByte(value, ' ')+1:]; value != "" {
				secrets = append(secrets, value)
			}
		}
	}
	if _, password, ok := r.BasicAuth(); ok {
		secrets = append(secrets, password)
	}
	for name, values := range r.URL.Query() {
		if namesSecret(name) {
			secrets = append(secrets, values...)
			secrets = append(secrets, url.QueryEscape(values[0]))
		}
	}
	return secrets
}

// secretsInURL takes every part that could be a key for one, since error pages quote the URL.
func secretsInURL(u *url.URL) (secrets []string) {
	for segment := range strings.SplitSeq(u.EscapedPath(), "/") {
		if len(segment) >= keyLike {
			secrets = append(secrets, segment)
		}
	}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		written := pair[strings.IndexByte(pair, '=')+1:]
		meant, _ := url.QueryUnescape(written)
		if name, _, _ := strings.Cut(pair, "="); namesSecret(name) || len(meant) >= keyLike {
			secrets = append(secrets, written, meant)
		}
	}
	if u.User != nil {
		password, _ := u.User.Password()
		secrets = append(secrets, cmp.Or(password, u.User.Username()), basicCredential(u.User))
	}
	return secrets
}

func basicCredential(user *url.Userinfo) string {
	password, _ := user.Password()
	return base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
}

// secretsOfCommand finds --token=VALUE, --token VALUE, TOKEN=VALUE and keys in URLs.
func secretsOfCommand(args, environment []string) (secrets []string) {
	for i, word := range slices.Concat(args, environment) {
		name, value, assigns := strings.Cut(word, "=")
		if !assigns && strings.HasPrefix(word, "-") && i+1 < len(args) {
			value = args[i+1]
		}
		if namesSecret(name) {
			secrets = append(secrets, value)
		}
		for _, text := range [...]string{word, value} {
			if u, err := url.Parse(text); err == nil && u.Host != "" {
				secrets = append(secrets, secretsInURL(u)...)
			}
		}
		if _, token, ok := strings.Cut(word, "Bearer "); ok {
			secrets = append(secrets, token)
		}
	}
	return secrets
}
