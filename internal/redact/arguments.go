package redact

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"strings"
)

// digestPrefix starts what a sender reports in place of arguments: hmac:KEY-ID:DIGEST.
const digestPrefix = "hmac:"

// The hash of a digest has its top bit set, and its upper half stands for the sender's key.
const (
	fromDigest = 1 << 31
	keyBits    = 0xffff << 16
)

// ArgumentsDigest is for a sender that must not let arguments out. Arguments takes it in their place.
func (r *Redactor) ArgumentsDigest(arguments string) string {
	return digestPrefix + hex.EncodeToString(r.sum("key id", nil)[:8]) + ":" + hex.EncodeToString(r.sum("digest", canonical(arguments))[:8])
}

// Arguments returns a short keyed hash of a call's arguments, which is only for ArgumentsDiffer.
// JSON's spacing, escapes and order of members make no difference. Zero stands for
// arguments that are not known.
func (r *Redactor) Arguments(arguments string) uint32 {
	if arguments = strings.TrimSpace(arguments); arguments == "" {
		return 0
	}
	hash := binary.BigEndian.Uint32(r.sum("arguments", canonical(arguments)))
	if digest, ok := strings.CutPrefix(arguments, digestPrefix); ok {
		keyID, _, _ := strings.Cut(digest, ":")
		return fromDigest | binary.BigEndian.Uint32(r.sum("key id", []byte(keyID)))&keyBits | hash&^keyBits
	}
	return max(1, hash&^fromDigest)
}

// ArgumentsDiffer reports whether two hashes are known to be of different arguments.
func ArgumentsDiffer(a, b uint32) bool {
	return a != b && a != 0 && b != 0 && ArgumentsForm(a) == ArgumentsForm(b)
}

// ArgumentsForm is the same for hashes that can be compared: those of plain arguments,
// or those of digests under one key. Across forms, equal arguments hash differently.
func ArgumentsForm(hash uint32) uint32 {
	if hash&fromDigest == 0 {
		return 0
	}
	return hash & keyBits
}

// sum takes a purpose, so that a pseudonym is not usable as a hash, nor the reverse.
func (r *Redactor) sum(purpose string, data []byte) []byte {
	mac := hmac.New(sha256.New, r.key)
	mac.Write([]byte(purpose + "\x00"))
	mac.Write(data)
	return mac.Sum(nil)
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
