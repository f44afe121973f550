package redact

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A sense is what a word says about the values near it. Up to password, each says more than the one before.
type sense uint8

const (
	harmless   sense = iota
	inPath           // secret only further on in a URL's path: /invite/…
	inQuery          // secret only in a URL's query: ?code=
	maybeKey         // secret there too, or where the value looks generated
	secretName       // secret, but errors also write "token: expired"
	password         // a plain word can be the value
	scheme           // Bearer, Basic
	cookie
	phoneName
	numberName // a secret of digits alone
	holder     // holds the value of a name that stands elsewhere: {"name": "password", "value": …}
	member     // a holder, but only as a quoted key, since sentences use the word too
	program    // takes a password after a flag of one letter, or by position
	identified // SQL's IDENTIFIED BY
	values     // SQL's VALUES
)

// names are in lower case. One that starts with * may end a longer word, as in PGPASSWORD. The others
// are a whole word, or its last part, as in db_pass and dbPass. A _ also stands for a dash or for nothing.
var names = map[sense]string{
	password: `*password *passwd *passphrase pass_phrase *passcode pwd pw pword pswd psw passw userpass requirepass masterauth storepass keypass
		secure_string mnemonic seed_phrase recovery_phrase *contrasena contrasenia senha *passwort *kennwort passe motdepasse mdp *wachtwoord haslo heslo
		losenord passord adgangskode salasana sifre parola parol jelszo sandi
		contraseña hasło lösenord şifre jelszó пароль 密码 密碼 口令 パスワード 비밀번호 암호 סיסמה`,
	secretName: `*token *secret *authorization *credential *credentials *signature jwt auth pass creds psk hmac passwords
		clave secreto segredo segreto geheimnis jeton токен секрет 令牌 密钥 密鑰 秘钥 トークン シークレット 토큰`,
	maybeKey: `*key *keys tokens secrets pat assertion verifier authentication cred salt csrf xsrf *session_id *sessid
		chave chiave llave clé schlüssel ключ キー`,
	inQuery:    `sig code appid ticket sid sas`,
	inPath:     `*hook *hooks webhookb2 reset invite invites invitation invitations verify confirm activate magic magic_link unsubscribe share`,
	scheme:     `bearer basic`,
	cookie:     `*cookie *cookies`,
	phoneName:  `*phone *phone_number mobile tel msisdn whatsapp telefono fono telefone celular`,
	numberName: `pin pin_code otp totp cvv cvc cvv2 cvc2 ssn card_number security_code verification_code mfa_code otp_code account_number`,
	holder:     `value val input old new`,
	member:     `given actual provided supplied submitted attempted answer`,
	program:    positional,
	identified: `identified`,
	values:     `values`,
}

type ending struct {
	text  string
	sense sense
	whole bool
}

// A foreign name has a letter beyond ASCII, which the scan meets as a symbol between words.
type foreign struct {
	before, rest string
	sense        sense
}

// The tables spare most words and letters any comparison.
var endingsByLast, foreignByLetter = func() (endings [1024][]ending, foreigns [256][]foreign) {
	add := func(name string, sense sense) {
		name, open := strings.CutPrefix(name, "*")
		if i := strings.IndexFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }); i >= 0 {
			first, _ := utf8.DecodeRuneInString(name[i:])
			for _, char := range slices.Compact([]rune{first, unicode.ToUpper(first)}) {
				foreigns[byte(char)] = append(foreigns[byte(char)], foreign{name[:i], name[i:], sense})
			}
			return
		}
		for _, text := range slices.Compact([]string{name, strings.ReplaceAll(name, "_", "-"), strings.ReplaceAll(name, "_", "")}) {
			endings[lastTwo(text)] = append(endings[lastTwo(text)], ending{text, sense, !open})
		}
	}
	for sense, list := range names {
		for name := range strings.FieldsSeq(list) {
			add(name, sense)
		}
	}
	for name := range passwordFlags {
		add(name, program)
	}
	for _, list := range endings {
		slices.SortFunc(list, func(a, b ending) int { return cmp.Or(len(b.text)-len(a.text), int(b.sense)-int(a.sense)) })
	}
	return endings, foreigns
}()

func lastTwo(word string) int { return int(word[len(word)-2]&31)<<5 | int(word[len(word)-1]&31) }

// thirdLast has, for each last two letters, a bit for each letter that comes before them in an ending.
var thirdLast = func() (bits [len(endingsByLast)]uint32) {
	for last, endings := range endingsByLast {
		for _, e := range endings {
			bits[last] |= thirdLastOf(e.text)
		}
	}
	return bits
}()

func thirdLastOf(word string) uint32 {
	if len(word) < 3 {
		return math.MaxUint32
	}
	return 1 << (word[len(word)-3] & 31)
}

// keyKinds make a key a secret one: api_key is, sort_key is not.
var keyKinds = []string{
	"api", "access", "secret", "private", "priv", "account", "subscription", "license", "licence", "auth", "app", "application", "master", "signing",
	"encryption", "client", "shared", "admin", "role", "consumer", "service", "session", "ssh", "hmac", "aes", "jwt", "functions", "pass",
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

// startsPart reports whether a part of a name such as db_pass or dbPass starts at i.
func startsPart(name string, i int) bool {
	return !is(name, i-1, letter) || is(name, i, upper) && (is(name, i-1, lower) || is(name, i+1, lower))
}

func senseOf(name string) sense {
	if len(name) < 2 || thirdLast[lastTwo(name)]&thirdLastOf(name) == 0 {
		return harmless
	}
	for _, e := range endingsByLast[lastTwo(name)] {
		start := len(name) - len(e.text)
		if start < 0 || name[start]|0x20 != e.text[0] || !hasSuffixFold(name, e.text) || e.whole && !startsPart(name, start) {
			continue
		}
		if strings.HasPrefix(e.text, "key") && e.sense == maybeKey && isKeyKind(strings.TrimRight(name[:start], "-_")) {
			return secretName
		}
		if e.text == "pass" && start > 0 {
			return password
		}
		if e.text == "key" && hasSuffixFold(strings.TrimRight(name[:start], "-_"), "idempotency") {
			return harmless
		}
		if e.sense == holder { // password_value
			if own := senseOf(strings.TrimRight(name[max(0, start-longestName):start], "-_")); own >= maybeKey && own <= password {
				return own
			}
		}
		return e.sense
	}
	return harmless
}

const longestName = 64

func isKeyKind(word string) bool {
	return slices.ContainsFunc(keyKinds, func(kind string) bool { return hasSuffixFold(word, kind) })
}

// senseOfParts reads a name that goes on after the telling part, such as password2 or API_KEY_PROD.
func senseOfParts(name string) sense {
	if len(name) > longestName {
		return harmless
	}
	for end := len(name) - 1; end > 1; end-- {
		if !is(name, end-1, letter) || is(name, end, lower) || is(name, end, upper) && is(name, end-1, upper) {
			continue
		}
		sense := senseOf(name[:end])
		if sense < maybeKey || sense > password {
			continue
		}
		switch rest := strings.Trim(name[end:], "-_0123456789"); {
		case isOneOf(rest, "", "confirmation", "confirm", "repeat", "again", "hash", "digest", "plain", "plaintext", "text", "string", "str", "raw", "base", "b", "hex", "pem",
			"data", "prod", "production", "live", "staging", "dev", "test", "admin", "root", "db"):
			return sense
		case namesAnID(name):
			return harmless
		}
		return maybeKey
	}
	return harmless
}

// foreignName returns the name that holds the symbol c, which starts at i.
func foreignName(s string, i int, c symbol) (span, sense) {
	for _, name := range foreignByLetter[byte(c.char)] {
		if end := spells(s, i, name.rest); end > 0 && hasSuffixFold(s[:i], name.before) {
			return span{i - len(name.before), end}, name.sense
		}
	}
	return span{}, harmless
}

// namesAnID reports a word that says of the next one that it only identifies something.
func namesAnID(word string) bool {
	for _, last := range []string{
		"id", "ids", "uuid", "guid", "request", "requestid", "req", "trace", "traceid", "traceparent", "span", "spanid", "correlation", "ref", "reference", "ray",
		"order", "transaction", "commit", "sha", "sha256", "fingerprint", "thumbprint", "etag", "kid", "jti", "name", "type", "arn", "url", "uri", "file", "path", "timestamp",
	} {
		if hasSuffixFold(word, last) && startsPart(word, len(word)-len(last)) {
			return true
		}
	}
	return false
}

// isProse reports the words that errors put where a value could be.
func isProse(word string) bool {
	return isOneOf(strings.TrimRight(word, ".:)"), "", "required", "missing", "invalid", "expired", "incorrect", "wrong", "empty", "null", "none", "nil", "undefined",
		"yes", "no", "true", "false", "string", "token", "header", "scheme", "is", "or", "and", "must", "flag", "option", "eof", "timeout", "unauthorized", "forbidden",
		"requerido", "obligatorio", "requerida", "obligatoria", "incorrecta", "oauth2")
}

func isOneOf(s string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return len(s) == len(word) && strings.EqualFold(s, word) })
}
