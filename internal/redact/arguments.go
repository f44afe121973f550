package redact

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"strings"
)

// Arguments returns a short keyed hash of a call's arguments, which tells only whether two
// calls had the same. JSON's spacing, escapes and order of members make no difference.
// Zero stands for arguments that are not known.
func (r *Redactor) Arguments(arguments string) uint32 {
	if arguments = strings.TrimSpace(arguments); arguments == "" {
		return 0
	}
	mac := hmac.New(sha256.New, r.key)
	mac.Write([]byte("arguments\x00")) // A pseudonym must not be usable as a hash, nor the reverse.
	mac.Write(canonical(arguments))
	return max(1, binary.BigEndian.Uint32(mac.Sum(nil)))
}

func canonical(arguments string) []byte {
	var value any
	decoder := json.NewDecoder(strings.NewReader(arguments))
	decoder.UseNumber() // As floats, two long ids could be the same.
	if decoder.Decode(&value) != nil || decoder.More() {
		return []byte(arguments)
	}
	encoded, _ := json.Marshal(value) // It sorts members, and takes whatever was decoded.
	return encoded
}
