package redact

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-faultline/faultline/classify"
)

// Secrets are put together here, so that scanners do not take this file for a leak.
const random = "q7Zp2Lm9" + "Xc4Vb8Nr" + "1Td6Hs3K"

// In each case, « and » mark what must be replaced.
var secrets = []string{
	"Authorization: Bearer «" + random + "»",
	"authorization: bearer «opaque», accept: */*",
	"sent Bearer «" + random + "», got 401",
	"Authorization: Basic «dXNlcjpw" + "YXNzd29yZA==»",
	"Authorization: token «" + random + "»",
	"jwt «eyJ" + "hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln-X_1» expired.",
	"GET https://api.example.com/v1?q=1&api_key=«abc»&page=2 failed",
	"GET https://maps.example.com/geo?key=«abc»&sig=«x%2By»",
	"https://app.example.com/callback?code=«abcdef»&state=1",
	"postgres://«app:p@ss/word»@db.example.com:5432/shop refused",
	"redis://«:hun&ter»@cache:6379",
	"mysql://«root:a/b»@db/shop",
	"dial root:«hunter»@tcp(db:3306)/shop",
	"Server=db;User Id=sa;Password=«p,w)d»;Encrypt=true",
	"DefaultEndpointsProtocol=https;AccountKey=«" + random + "==»;",
	`{"password": "«two words»", "user": "kim"}`,
	`{"client_secret":"«a\"b»","max_tokens":4096}`,
	`{'apiKey': '«it is»', 'n': 1}`,
	`{ accessToken: '«abc»' }`,
	`{"X-Api-Key":["«` + random + `»"]}`,
	"<Password>«hunter»</Password>",
	"x-api-key: «" + random + "»\nhost: a",
	"Cookie: «sid=1; theme=dark»\nAccept: */*",
	"password: «hunter»",
	"GITHUB_TOKEN=«abc» npx server",
	"run --password «hunter» --verbose",
	"Incorrect API key provided: «" + random + "».",
	"The key '«" + random + "»' is not valid",
	"«pl_" + "key_x1» and «pl_" + "at_abc»",
	"«sk-" + "proj-" + random + "» «ghp" + "_" + random + "» «xoxb" + "-1-2-" + random + "»",
	"«AKIA" + "ABCDEFGHIJKLMNOP» «AIza" + random + "» «ya29" + "." + random + "»",
	"POST https://hooks.slack.com/services/«T0/B0/" + random + "» failed",
	"bad key «-----BEGIN RSA PRIVATE" + " KEY-----\nMIIB\nAAAA\n-----END RSA PRIVATE KEY-----» given",
	"cut short: «-----BEGIN PRIVATE" + " KEY-----\nMIIB»",
	"No user «kim.lee+x@mail.example.co.uk».",
	"to:\n«nora@example.com», <«o'neil@example.com»>, '«josé@example.com»'",
	"\x1b[1;32m«ghp" + "_" + random + "»\x1b[0m",
	"用户«kim@example.com»不存在",
	"GET /users?email=«kim%40example.com»",
	"call «+52 1 55 1234 5678» or «+14155550123», «(415) 555-0123» or «415-555-0123».",
	`{"phoneNumber":"«5512345678»"}`,
	"El teléfono «55 1234 5678» ya existe",
	`{"k":"password","v":"«hunter»"}`,
	"AUTH «hunter» failed",
	"HELLO 3 AUTH kim «hunter» SETNAME app",
	"redis-cli auth «hunter»",
	"*2\r\n$4\r\nAUTH\r\n$6\r\n«hunter»\r\n",
	"ERR unknown command 'AUTH', with args beginning with: '«kim»' '«hunter»' ",
	`{"command":{"name":"auth","args":["«hunter»"]}}`,
	"USER kim\r\nPASS «hunter»\r\n",
	"htpasswd -c -B -C 10 -b users kim '«hunter»' failed",
	"CONFIG SET requirepass «hunter»",
	"openssl rsa -passin pass:«hunter»",
	"smbclient //a/b -U kim%«hunter2»",
	`db.auth("kim", "«hunter»")`,
	`["user","kim","password","«hunter»","host","db"]`,
	`{"params":["password","«hunter»"]}`,
	"[user kim password «hunter»]",
	"(user, kim, password, «hunter»)",
	"GET https://a.example/v1/«k3f9-x82m-" + "q7zp-41vb»/items",
	"GET https://a.example/api/«dGhpc2lzYXNl" + "Y3JldDQyZm9vYg==»",
	"GET https://a.example/token/«dGhp+3Mga/XMgYS9z" + "ZWNyZXQ0Mg==»?a=1",
}

var clean = []string{
	"",
	`Bearer error="invalid_token", resource_metadata="https://a.example/.well-known/x", scope="a:b"`,
	`Bearer resource_metadata="https://a.example/meta"`,
	"Missing bearer token. Basic authentication is not supported.",
	"failed to get token: connection refused",
	"failed to refresh token: invalid_grant",
	"could not get token: AADSTS700082: the refresh token has expired",
	"password: Required\napi_key: String must contain at least 8 character(s)",
	`{"errors":{"password":["is too short"]},"token":null,"key":"SHOP-12","code":"secret_not_found_in_vault"}`,
	`{"message":"missing password:","retry":1}`,
	"max_tokens=4096, 30000 tokens: too many",
	"npm i @scope/pkg@1.2.3 from https://registry.example.com:8443/@scope/pkg",
	"2026-01-02T03:04:05+01:00 GMT+0000 1796126402 10.100.200.1234 +1.23456789 1e+100000000",
	"request 123e4567-e89b-12d3-a456-426614174000 for sk-learn and task-123-456-7890x",
	"-----BEGIN CERTIFICATE-----",
	`{"required":["password","username"],"path":["token"],"more":[{"name":"token"},{"name":"color","value":"red"}]}`,
	`secret "db-creds-v2" not found; cannot get token: Post "https://a.example/oauth/token": EOF`,
	"password authentication failed for user \"kim\"; token expired at 2026-01-02T03:04:05Z",
	"docker run -u 1000:1000 -p 8080:80 app; mkdir -p out; GET /v1/rates?countryCode=MX",
	"Pass it as ?apiKey=sk-... or Authorization: Bearer sk-...",
	"Send Authorization: Bearer <token> with each request",
	"AUTH failed. SMTP AUTH extension not supported; 535 AUTH LOGIN failed; ERR AUTH <password> called without any password",
	"--- FAIL: TestA\nPASS TestB\nhtpasswd: cannot open users; htpasswd -D users kim; echo hello | grep h",
	`missing fields: ['password', 'nickname']; columns (id, password, nickname); {"loc":["body","password","repeated"]}`,
	"Size must be one of basic, standard-1x",
	"invalid token for https://a.example/app.js?v=3",
	"https://a.example/v1/llama-3-70b-instruct-2024 https://a.example/v1/orders/k3f9-x82m-q7zp-41vb /tmp/run-2024-01-05T10-11-12Z/out",
}

func split(marked string) (input, want string) {
	input = strings.NewReplacer("«", "", "»", "").Replace(marked)
	for {
		before, rest, found := strings.Cut(marked, "«")
		if want += before; !found {
			return input, want
		}
		_, marked, _ = strings.Cut(rest, "»")
		want += mark
	}
}

func encode(s string) string {
	encoded, _ := json.Marshal(map[string]string{"text": s})
	return string(encoded)
}

func TestTextReplacesSecretsAtEveryLevelOfEncoding(t *testing.T) {
	for _, marked := range secrets {
		input, want := split(marked)
		for range 3 {
			if got := Text(input); got != want {
				t.Errorf("Text(%s)\n got %s\nwant %s", input, got, want)
			} else if again := Text(got); again != got {
				t.Errorf("a second pass changed %s to %s", got, again)
			}
			input, want = encode(input), encode(want)
		}
	}
}

func TestTextLeavesCleanTextAloneAndAllocatesNothing(t *testing.T) {
	for _, s := range clean {
		for range 3 {
			var got string
			if allocations := testing.AllocsPerRun(1, func() { got = Text(s) }); got != s || allocations > 0 {
				t.Errorf("Text(%s) = %s, with %v allocations", s, got, allocations)
			}
			s = encode(s)
		}
	}
}

func TestANumberBecomesAString(t *testing.T) {
	input, want := `{"phone":5512345678,"password":123456.5}`, `{"phone":"[redacted]","password":"[redacted]"}`
	for range 3 {
		if got := Text(input); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		input, want = encode(input), encode(want)
	}
}

func TestEvidenceKeepsNoPartOfASecretThatStraddlesACut(t *testing.T) {
	for offset := -60; offset <= 20; offset += 4 {
		text := strings.Repeat(".", classify.MaxEvidenceBytes/2+offset) + " password=" + random + " "
		e := Evidence(classify.Evidence{Error: text + strings.Repeat(".", classify.MaxEvidenceBytes) + text[len(text)-40:] + text[:len(text)-40]})
		if len(e.Error) > classify.MaxEvidenceBytes || strings.Contains(e.Error, random[:3]) || strings.Contains(e.Error, random[len(random)-3:]) {
			t.Fatalf("offset %d: %d bytes kept: %s", offset, len(e.Error), strings.ReplaceAll(e.Error, ".", ""))
		}
	}
}

func TestEvidenceKeepsOnlyThePresenceOfCredentials(t *testing.T) {
	headers := map[string]string{"Authorization": "opaque", "Idempotency-Key": "k1", "Cookie": "a=b", "Retry-After": "3"}
	got := Evidence(classify.Evidence{HTTPStatus: 504, Headers: headers}).Headers
	if len(got) != 3 || got["Authorization"] != "present" || got["Idempotency-Key"] != "present" || got["Retry-After"] != "3" {
		t.Errorf("kept %v", got)
	}
	if headers["Authorization"] != "opaque" {
		t.Error("the caller's map was changed")
	}
}

func TestRedactionChangesNoVerdict(t *testing.T) {
	classifier := classify.BuiltIn()
	for _, marked := range append(secrets, clean...) {
		input, _ := split(marked)
		for _, frame := range []string{"", "HTTP 429, retry in 5s: ", "Record not found: ", "Invalid API key: "} {
			e := classify.Evidence{Error: frame + input, Failed: true}
			before, after := classifier.Classify(e), classifier.Classify(Evidence(e))
			if before.Category != after.Category || before.Status != after.Status || (before.RetryAfterSeconds == nil) != (after.RetryAfterSeconds == nil) {
				t.Errorf("%s: %s became %s", e.Error, before.Category, after.Category)
			}
		}
	}
}

func TestNameGivesStableKeyedPseudonyms(t *testing.T) {
	r := New([]byte("one"))
	for _, c := range []struct{ name, same, other, prefix string }{
		{"kim@example.com", "Kim@Example.com", "kit@example.com", "email-"},
		{"+14155550123", "+1 (415) 555-0123", "+14155550124", "phone-"},
		{"pl_" + "key_a1", "pl_" + "key_a1", "pl_" + "key_a2", "key-"},
		{"team/kim@example.com", "team/KIM@example.com", "crew/kim@example.com", "team/email-"},
	} {
		got := r.Name(c.name)
		if !strings.HasPrefix(got, c.prefix) || len(got) != len(c.prefix)+16 || got != r.Name(c.same) || got != r.Name(got) {
			t.Errorf("Name(%s) = %s, and Name(%s) = %s", c.name, got, c.same, r.Name(c.same))
		}
		if got == r.Name(c.other) || got == New([]byte("two")).Name(c.name) {
			t.Errorf("%s is shared with another name or another key", got)
		}
	}
	for _, name := range []string{"user-4821", "get_token", "billing-api-key", "db.internal:5432", "123e4567-e89b-12d3-a456-426614174000"} {
		var got string
		if allocations := testing.AllocsPerRun(1, func() { got = r.Name(name) }); got != name || allocations > 0 {
			t.Errorf("Name(%s) = %s, with %v allocations", name, got, allocations)
		}
	}
}

func checkJSONStaysValid(t *testing.T, s string) {
	t.Helper()
	isJSON := json.Valid([]byte(s)) && strings.ContainsAny(s, `{["`)
	if got := Text(s); isJSON && !json.Valid([]byte(got)) {
		t.Fatalf("Text(%s) = %s", s, got)
	}
	var outer struct{ Text string }
	if got := Text(encode(s)); json.Unmarshal([]byte(got), &outer) != nil || isJSON && !json.Valid([]byte(outer.Text)) {
		t.Fatalf("Text(%s) = %s", encode(s), got)
	}
	if got := Text(encode(encode(s))); !json.Valid([]byte(got)) {
		t.Fatalf("Text(%s) = %s", encode(encode(s)), got)
	}
}

func TestJumbledTextStaysValidJSON(t *testing.T) {
	pieces := []string{
		"password", "token", "key", "Bearer", "cookie", "phone", "--", "?", "&", "=", ":", ": ", " ", `"`, "'", `\`, `\"`, `\u0022`, "\n", ",", "[", "]", "{", "}", "<", ">", "</",
		"://", "/", "@", "@tcp(", "%40", "a.example", "n", "u", "é", "+", "(", "4155550123", random, "eyJ" + random, "-----BEGIN PRIVATE" + " KEY", "-----END",
		"value", "name", "pin", "is", "VALUES", "IDENTIFIED BY ", "mysql -p", "-u ", "Some(", ")", ";", "|", "=>", "`", "%22", "%5C", "&quot;", "密码", "b", "x", "1", "\t", "-", ".",
		"4242424242424242", "DE89370400440532013000", "a:80", "<![CDATA[",
		"AUTH", "AUTH ", "auth(", "htpasswd -b a b ", "htpasswd -C ", "echo ", "| chpasswd", "LOGIN a ", "login(", "SETUSER >", "sqlplus a/", "v", "v1/", "aB3+", "creds a/", "user a ", "-u a,", "\r\n$4\r\n",
	}
	source := rand.New(rand.NewPCG(1, 2))
	jumble := func() string {
		var s strings.Builder
		for range source.IntN(7) {
			s.WriteString(pieces[source.IntN(len(pieces))])
		}
		return s.String()
	}
	for range 3000 {
		object, _ := json.Marshal(map[string]any{jumble(): jumble(), jumble(): []any{jumble(), jumble(), 4242424242424242}, jumble(): 4155550123.5, jumble(): nil})
		checkJSONStaysValid(t, string(object))
		var spaced bytes.Buffer
		_ = json.Indent(&spaced, []byte(strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(string(object))), "", " ")
		checkJSONStaysValid(t, spaced.String())
	}
}

func FuzzTextKeepsJSONValid(f *testing.F) {
	for _, marked := range append(secrets, clean...) {
		input, _ := split(marked)
		f.Add(input)
	}
	f.Fuzz(checkJSONStaysValid)
}

func BenchmarkEvidence(b *testing.B) {
	texts := []string{
		`{"type":"https://api.example.com/problems/slow-down","title":"Too many requests","status":429,"code":"slow_down","detail":"Too many requests: try again in 12 seconds","requestId":"r_48213","retryAfter":12}`,
		`{"code":401,"error":"Unauthorized","details":"the key k4821 has been withdrawn"}`,
		"open /srv/exports/x4821.csv: no such file or directory",
		"dial tcp 10.0.4.82:8443: connect: connection refused",
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		Evidence(classify.Evidence{Server: "orders.internal", Tool: "get_order", Method: "tools/call", ErrorType: "tool_error", Error: texts[i%len(texts)], Failed: true})
	}
}

// BenchmarkHostile shows that the time a byte takes does not grow with the input.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{"key=", "a://", "a@1.", `\`, "token:", "<token>", "+1", "cookie:a.",
		"token/", "password ", "password,'", `token:["`, "VALUES(", "values('", "-u ", "4242 ", "<token ", "%25", "key:(", "pin 1", "password=,", "a:a@", "token:a=", "AUTH ", "-u,a,", "echo ", "echo '", "v1/", "'password',", "4242424242424242,", random + "/"} {
		for _, size := range []int{16 << 10, 1 << 20} {
			s := strings.Repeat(unit, size/len(unit))
			b.Run(unit+"/"+strconv.Itoa(size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					Text(s)
				}
			})
		}
	}
}

func BenchmarkName(b *testing.B) {
	r := New([]byte("key"))
	b.ReportAllocs()
	for b.Loop() {
		r.Name("user-4821")
	}
}
