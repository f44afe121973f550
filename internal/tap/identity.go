package tap

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"go.opentelemetry.io/otel/baggage"

	"github.com/mcp-faultline/faultline/internal/redact"
)

// IdentitySources are names to look for, each as a header and then as a key of baggage.
type IdentitySources struct{ Tenant, User, Credential []string }

// An identity is who a call was for.
type identity struct{ tenant, user, credential string }

func (s IdentitySources) all() []string { return slices.Concat(s.Tenant, s.User, s.Credential) }

// namesLabel tells X-Api-Key-Name and X-Auth-Request-User from the secrets that they resemble.
var namesLabel = regexp.MustCompile(`(?i)(name|id|label|alias|user|email|sub|subject|tenant|org|team)$`)

func (s IdentitySources) check() error {
	for _, source := range s.all() {
		lower := strings.ToLower(source)
		if namesSecret(source) && !namesLabel.MatchString(source) || lower == "cookie" || lower == "mcp-session-id" {
			return fmt.Errorf("%s holds a secret, which the tap never exports; have the gateway send a name in a header of its own, such as X-Credential-Name", source)
		}
	}
	return nil
}

// headersIn keeps the headers that identify needs.
func (s IdentitySources) headersIn(all http.Header) http.Header {
	kept := http.Header{}
	for _, source := range append(s.all(), "Baggage") {
		if values := all.Values(source); values != nil {
			kept[http.CanonicalHeaderKey(source)] = values
		}
	}
	return kept
}

// identify prefers a header, which a gateway can vouch for, to baggage, which is the client's word.
func (t *tap) identify(from *caller, baggageInMeta string) identity {
	// What is malformed names nobody.
	ofMessage, _ := baggage.Parse(baggageInMeta)
	ofRequest, _ := baggage.Parse(strings.Join(from.header.Values("Baggage"), ","))
	places := [...]func(string) string{
		from.header.Get,
		func(key string) string { return ofMessage.Member(key).Value() },
		func(key string) string { return ofRequest.Member(key).Value() },
	}
	find := func(sources []string) string {
		for _, valueOf := range places {
			for _, source := range sources {
				if value := valueOf(source); value != "" {
					return label(value, slices.Concat(t.ownSecrets, from.secrets))
				}
			}
		}
		return ""
	}
	// A key's id may look just like a key. Either is too long to guess from its hash.
	return identity{find(t.Identity.Tenant), find(t.Identity.User), unkeyed.Credential(find(t.Identity.Credential))}
}

// unkeyed gives the same pseudonyms in every tap.
var unkeyed = redact.New(nil)

var personsPseudonym = regexp.MustCompile(`^(email|phone)-[0-9a-f]+$`)

// label returns value, or nothing if that holds a secret. A person's address passes:
// only ingest can give it the pseudonym that it has in other sources.
func label(value string, secrets []string) string {
	if len(value) > maxNameBytes || slices.Contains(secrets, value) || without(secrets, value) != value {
		return ""
	}
	if hidden := unkeyed.Name(value); hidden != value && !personsPseudonym.MatchString(hidden) {
		return ""
	}
	return exportable(value)
}
