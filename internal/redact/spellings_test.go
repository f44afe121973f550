package redact

import (
	"encoding/json"
	"fmt"
	"html"
	"math/big"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"unicode/utf16"
)

// Layouts put a NAME and its VALUE together, as languages, formats and programs do.
var layouts = []string{
	`NAME=VALUE`, `NAME: VALUE`, `NAME = VALUE`, `NAME:VALUE`, `NAME := "VALUE"`, `NAME -> VALUE`, `NAME：VALUE`, "NAME\tVALUE", "NAME:\n  VALUE", "NAME: |\n  VALUE",
	`{"NAME":"VALUE"}`, "{\n  \"NAME\" :\n    \"VALUE\"\n}", `{'NAME': 'VALUE'}`, `{b'NAME': b'VALUE'}`, `{u'NAME': u'VALUE'}`, "{ NAME: `VALUE` }", `NAME = """VALUE"""`,
	`{:NAME=>"VALUE"}`, `{"NAME" => "VALUE"}`, `{:NAME "VALUE"}`, `%{NAME: "VALUE"}`, `#{<<"NAME">> => <<"VALUE">>}`, `{NAME,"VALUE"}`, `NAME = @"VALUE";`,
	`Array ( [NAME] => VALUE )`, "[\"NAME\"]=>\n  string(12) \"VALUE\"", `a:1:{s:8:"NAME";s:12:"VALUE";}`, `$NAME = 'VALUE';`, `@{NAME=VALUE; user=kim}`,
	`{User:kim NAME:VALUE Port:5432}`, `map[NAME:[VALUE]]`, `map[string][]string{"NAME":[]string{"VALUE"}}`, `Login(user=kim, NAME=VALUE)`, `[NAME=VALUE]`,
	`Config { NAME: Some("VALUE") }`, `NAME=SecretStr('VALUE')`, `NAME: Optional("VALUE")`, `config["NAME"] = "VALUE"`, `put("NAME", "VALUE")`, `NAME("VALUE")`,
	`["NAME","VALUE"]`, `[('host', 'a'), ('NAME', 'VALUE')]`, `[(b'NAME', b'VALUE')]`, `(NAME, VALUE)`, `["host", "a", "NAME", "VALUE", "accept", "b"]`, `{"NAME":["VALUE"]}`,
	`{"name":"NAME","value":"VALUE"}`, `{"value":"VALUE","name":"NAME"}`, `{"Key": "NAME", "Type": "plain", "Value": "VALUE"}`, `{"key":"NAME","value":{"stringValue":"VALUE"}}`,
	`{"k":"NAME","v":"VALUE"}`, `{"v":"VALUE","k":"NAME"}`, `{"field":"NAME","given":"VALUE"}`,
	"- name: NAME\n  value: VALUE", `Name=NAME,Value=VALUE`, `{"name":"NAME","values":["VALUE"]}`, `{"loc":["body","NAME"],"msg":"Too short","input":"VALUE"}`,
	"NAME\n  String is too short [type=string_too_short, input_value='VALUE', input_type=str]", `on field 'NAME': rejected value [VALUE];`,
	`<NAME>VALUE</NAME>`, `<a:NAME type="text">VALUE</a:NAME>`, `<NAME><![CDATA[VALUE]]></NAME>`, `<add key="NAME" value="VALUE"/>`, `<property name="NAME">VALUE</property>`,
	`<name>NAME</name><value>VALUE</value>`, `<key>NAME</key><string>VALUE</string>`, `<input name="NAME" type="hidden" value="VALUE">`, `<td>NAME</td><td>VALUE</td>`,
	"Content-Disposition: form-data; name=\"NAME\"\r\n\r\nVALUE\r\n--x", `| NAME | VALUE |`, `**NAME**: VALUE`, `**NAME:** VALUE`,
	`https://a.example/x?q=1&NAME=VALUE&page=2`, `user[NAME]=VALUE&a=b`, `Server=db;NAME=VALUE;User Id=sa`, `export NAME="VALUE"`, `ENV NAME VALUE`,
	`run --NAME VALUE -v`, `run --NAME=VALUE`, `run -NAME 'VALUE'`, `['run', '--NAME', 'VALUE']`, `java -Dapp.NAME=VALUE`, `run /NAME:VALUE`, `curl -H 'NAME: VALUE'`,
	`UPDATE users SET NAME = 'VALUE' WHERE id = 3`, "WHERE `NAME`='VALUE'", `INSERT INTO users (id, NAME, age) VALUES (1, 'VALUE', 3), (2, 'VALUE', now())`,
	`Key (NAME)=(VALUE) already exists.`, `Duplicate entry 'VALUE' for key 'NAME'`,
	`the NAME is VALUE`, `NAME "VALUE" was refused`, `bad NAME VALUE.`, `bad NAME (VALUE)`, `wrong NAME for user kim: VALUE`, `'VALUE' is not a valid NAME`,
}

var (
	passwordNames = strings.Fields(`password Password PASSWORD db_password dbPassword PGPASSWORD passwd pwd pw DB_PASS passphrase password2 password_confirmation
		contraseña Contraseña senha Passwort Kennwort mot_de_passe wachtwoord hasło пароль ПАРОЛЬ 密码 パスワード 비밀번호`)
	keyNames = strings.Fields(`api_key apiKey X-Api-Key APIKEY token access_token refreshToken GITHUB_TOKEN client_secret secret SECRET_KEY_BASE API_KEY_PROD
		aws_secret_access_key Authorization credentials tokenValue 密钥`)
)

// Commands and addresses where a VALUE is a secret with no name of its own.
var (
	passwordPlaces = []string{
		`mysql -h db -u root -pVALUE shop`, `mysqldump -p'VALUE' shop`, `sshpass -p VALUE ssh a`, `SSHPASS=VALUE sshpass -e`, `docker login -u kim -p VALUE`, `redis-cli -h a -a VALUE ping`,
		`['sqlcmd', '-U', 'sa', '-P', 'VALUE']`, `curl -u kim:VALUE https://a.example`, `curl --user 'kim:VALUE'`, `["curl","-u","kim:VALUE"]`, `machine a login kim password VALUE`,
		`CREATE USER 'kim'@'%' IDENTIFIED BY 'VALUE'`, `ALTER USER kim IDENTIFIED WITH sha256_password BY 'VALUE'`, `CREATE USER kim IDENTIFIED BY VALUE;`,
		`ALTER ROLE kim WITH ENCRYPTED PASSWORD 'VALUE'`, `SET PASSWORD = PASSWORD('VALUE')`, `SET PASSWORD FOR 'kim'@'db' = 'VALUE'`, `auth=('kim', 'VALUE')`, `HTTPBasicAuth("kim", "VALUE")`,
		`postgres://kim:VALUE@db/shop`, `kim:VALUE@10.0.0.1:5432`, `credentials: kim:VALUE`, `Driver=x;Pwd={VALUE};`, `mot de passe : VALUE`, `密码是VALUE`, `jdbc:oracle:thin:kim/VALUE@db:1521`,
		`AUTH VALUE`, `AUTH default VALUE`, `["AUTH","kim","VALUE"]`, `htpasswd -b users kim VALUE`, `['htpasswd', '-nbB', 'kim', 'VALUE']`, `a1 LOGIN kim VALUE`,
		`echo VALUE | docker login --password-stdin`, `rabbitmqctl add_user kim VALUE`, `net user kim VALUE /add`, `sqlplus kim/VALUE@orcl`, `lftp -u kim,VALUE`,
		`useradd -p VALUE kim`, `7z x -pVALUE a.7z`, `ACL SETUSER kim on >VALUE`, `smtp.login('kim', 'VALUE')`, `getConnection("jdbc:h2:mem", "kim", "VALUE")`, `bad credentials kim/VALUE`,
	}
	keyPlaces = []string{
		`https://a.example/token/VALUE`, `GET /api/keys/VALUE/usage`, `https://a.example/reset-password/VALUE?x=1`, `https://a.example/webhooks/4821/VALUE`, `/invite/VALUE`,
		`https://rpc.example/v3/VALUE`, `https://mcp.example/s/VALUE/mcp`, `https://a.example/VALUE/sse`, `Bearer VALUE`, `{"headers":[["authorization","Bearer VALUE"]]}`,
		`Authorization: Custom VALUE`, `Invalid API key - VALUE`, `<meta name="csrf-token" content="VALUE">`,
		`map[Authorization:[Bearer VALUE]]`, `API key VALUE`, `{"api_keys":["other-one","VALUE"]}`, `curl -u VALUE: https://a.example`, `Cookie: sid=VALUE; a=b`, `JSESSIONID=VALUE`,
		`vault login VALUE`, `Sec-WebSocket-Protocol: bearer, VALUE`, `https://a.example/bot123456:VALUE/send`,
	}
)

var encodings = map[string]func(string) string{
	"plain":        func(s string) string { return s },
	"JSON":         encode,
	"JSON twice":   func(s string) string { return encode(encode(s)) },
	"ASCII JSON":   asciiJSON,
	"form":         url.QueryEscape,
	"URL":          func(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") },
	"URL twice":    func(s string) string { return url.QueryEscape(strings.ReplaceAll(url.QueryEscape(s), "+", "%20")) },
	"HTML":         html.EscapeString,
	"HTML in JSON": func(s string) string { return encode(strings.ReplaceAll(html.EscapeString(s), "&#34;", "&quot;")) },
}

// asciiJSON escapes as Python does.
func asciiJSON(s string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(encode(s))) {
		if unit < 0x80 {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

type generator struct{ *rand.Rand }

func (g generator) pick(from ...string) string { return from[g.IntN(len(from))] }

func (g generator) text(alphabet string, length int) string {
	out := make([]byte, length)
	for i := range out {
		out[i] = alphabet[g.IntN(len(alphabet))]
	}
	return string(out)
}

const (
	decimal      = "0123456789"
	alphanumeric = decimal + "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

func (g generator) password() string {
	return g.pick("Zebra", "zulu", "Qu1nce") + g.pick("", "", "!", "-", "_", "$") + g.pick("Jazz", "fjord") + g.text(decimal, 2)
}

func (g generator) key() string {
	return g.text(g.pick(alphanumeric, decimal+"abcdef"), 31+g.IntN(20)) + g.text(decimal, 1)
}

// wantGone checks a text in every encoding, beside ids that must stay.
func (g generator) wantGone(t *testing.T, text, value string) {
	t.Helper()
	request, trace := "req_"+g.text(alphanumeric, 24), g.text(decimal+"abcdef", 32)
	text = g.pick("", "Call failed: ", "request "+request+"\n") + text + "\nrequest_id=" + request + " trace id: " + trace
	for name, encoded := range encodings {
		input := encoded(text)
		got := Text(input)
		switch {
		case strings.Contains(got, value[:4]) && !strings.Contains(request+trace, value[:4]) || strings.Contains(got, value[len(value)-6:]):
			t.Errorf("%s: %q became %q", name, text, got)
		case strings.Count(got, request) != strings.Count(input, request) || !strings.Contains(got, trace):
			t.Errorf("%s: an id is gone from %s", name, got)
		case json.Valid([]byte(input)) && !json.Valid([]byte(got)):
			t.Errorf("%s: %s is not JSON", name, got)
		default:
			continue
		}
		return
	}
}

// Spellings returns texts with a secret in every layout and place, each with that secret.
func Spellings(rounds int) [][2]string {
	g := generator{rand.New(rand.NewPCG(3, 4))}
	var spellings [][2]string
	add := func(layout, name, value string) {
		spellings = append(spellings, [2]string{strings.NewReplacer("VALUES", "VALUES", "NAME", name, "VALUE", value).Replace(layout), value})
	}
	for range rounds {
		for _, layout := range layouts {
			add(layout, g.pick(passwordNames...), g.password())
			add(layout, g.pick(keyNames...), g.key())
		}
		for _, place := range passwordPlaces {
			add(place, "", g.password())
		}
		for _, place := range keyPlaces {
			add(place, "", g.key())
		}
	}
	return spellings
}

func TestEverySpellingOfASecretIsReplaced(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	for _, spelling := range Spellings(8) {
		g.wantGone(t, spelling[0], spelling[1])
	}
}

func grouped(s, separator string) string {
	if len(s) <= 4 {
		return s
	}
	return s[:4] + separator + grouped(s[4:], separator)
}

// card returns a number whose last digit is off its check digit by miss.
func (g generator) card(miss int) string {
	number := g.pick("4", "51", "55", "2221", "6011", "35")
	number += g.text(decimal, 15-len(number))
	sum := 0
	for i, d := range number {
		sum += int([2]string{"0246813579", decimal}[i%2][d-'0'] - '0')
	}
	return fmt.Sprint(number, (1000-sum+miss)%10)
}

func (g generator) iban(miss int64) string {
	country, account := "DE", g.text(decimal, 18)
	if g.IntN(2) == 0 {
		country, account = "GB", "WEST"+g.text(decimal, 14)
	}
	var digits strings.Builder
	for _, c := range account + country + "00" {
		fmt.Fprint(&digits, strings.IndexRune(decimal+"ABCDEFGHIJKLMNOPQRSTUVWXYZ", c))
	}
	number, _ := new(big.Int).SetString(digits.String(), 10)
	return fmt.Sprintf("%s%02d%s", country, 98-number.Mod(number, big.NewInt(97)).Int64()+miss, account)
}

func TestChecksumsTellCardsAndIBANsFromOtherNumbers(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(5, 6))}
	for range 200 {
		frame := g.pick("%s was declined", "cannot pay with %s.", `{"number":"%s"}`, "to=%s&x=1", "%s 12/29")
		for _, number := range []string{g.card(0), g.iban(0), strings.ToLower(g.iban(0))} {
			number = grouped(number, g.pick("", " ", "-"))
			g.wantGone(t, fmt.Sprintf(frame, number), number)
		}
		for _, text := range []string{fmt.Sprintf(frame, g.card(1+g.IntN(9))), fmt.Sprintf(frame, g.iban(1)), "span_id=" + g.card(0), "0." + g.card(0)} {
			if got := Text(text); got != text {
				t.Errorf("Text(%s) = %s", text, got)
			}
		}
	}
}

func TestIDsBesideATellingNameStay(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(7, 8))}
	for range 20 {
		uuid := fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", g.Uint32(), g.IntN(1<<16), g.IntN(1<<12), g.IntN(1<<12), g.Int64N(1<<48))
		for _, frame := range []string{
			`{"error":"invalid token","requestId":"%s"}`, `Invalid API key (request id: %s)`, `token expired, trace_id=%s`, `Wrong password. Reference: %s`,
			`[%s] invalid token`, `the token has no access to project %s`, `GET https://a.example/v1/orders/%s: bad token`, `https://docs.example/document/d/%s/edit`,
			`{"name":"X-Request-Id","value":"%s"}`, `[["x-amzn-requestid","%s"]]`, `token_id=%s`, `{"code":"invalid_token","instance":"%s"}`, `secret not found; correlation %s`,
			`{"required":["password"],"traceId":"%s"}`, "Invalid token\nX-Request-ID: %s", `request %s for token refresh failed`, `https://a.example/v1/requests/%s`,
		} {
			if text := fmt.Sprintf(frame, g.pick(g.key(), uuid)); Text(text) != text {
				t.Errorf("Text(%s) = %s", text, Text(text))
			}
		}
	}
}
