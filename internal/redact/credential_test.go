package redact

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestCredentialLeavesLabelsAlone(t *testing.T) {
	r := New([]byte("key"))
	for _, label := range []string{
		"", "ci", "prod-readonly-key-2026-12-31", "BillingExportServiceAccount2", "customer_success_dashboard_eu_west_1",
		"sha256:9f86d081884c7d65", "3f2a9c1", "arn:aws:iam::123456789012:role/deployment", "Clave de producción (México)", "本番環境のキー",
	} {
		if got := r.Credential(label); got != label {
			t.Errorf("%q became %q", label, got)
		}
	}
	if got, want := r.Credential("kim@example.com"), r.Name("kim@example.com"); got != want {
		t.Errorf("an address became %q, want %q", got, want)
	}
}

func TestCredentialHidesKeysOfAnyShape(t *testing.T) {
	const hex, small, capital = "0123456789abcdef", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	r, source := New([]byte("key")), rand.New(rand.NewPCG(1, 2))
	for _, shape := range []struct{ layout, alphabet string }{
		{strings.Repeat("?", 32), hex},
		{"????????-????-????-????-????????????", hex},
		{"acme_" + strings.Repeat("?", 24), small + capital + hex[:10]},
		{strings.Repeat("?", 32), small + hex[:10]},
		{strings.Repeat("?", 43) + "=", small + capital + hex[:10] + "+/"},
	} {
		for range 200 {
			key := strings.Map(func(c rune) rune {
				if c == '?' {
					return rune(shape.alphabet[source.IntN(len(shape.alphabet))])
				}
				return c
			}, shape.layout)
			got := r.Credential(key)
			if got != r.pseudonym(key, credential) || r.Credential(got) != got {
				t.Errorf("%q became %q, then %q", key, got, r.Credential(got))
			}
		}
	}
}
