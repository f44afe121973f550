package observation

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// traceIDField starts an encoded Failure, and is followed by the id.
const traceIDField = "\x0a\x10"

// SplitFailure returns o's failure as ClickHouse holds it. The trace id is random and would be most of its size, so
// only the first half is kept, and apart from the text. The other follows from Trace. With a head of zero, rest is all of it.
func (o *Observation) SplitFailure() (head uint64, rest string) {
	field, ok := strings.CutPrefix(o.Failure, traceIDField)
	if !ok || len(field) <= 16 || xxhash.Sum64String(field[:16]) != o.Trace {
		return 0, o.Failure
	}
	if head = binary.LittleEndian.Uint64([]byte(field[:8])); head == 0 {
		return 0, o.Failure
	}
	return head, field[16:]
}

// JoinFailure is the inverse of SplitFailure.
func JoinFailure(trace, head uint64, rest []byte) string {
	if head == 0 {
		return string(rest)
	}
	var id [16]byte
	binary.LittleEndian.PutUint64(id[:], head)
	binary.LittleEndian.PutUint64(id[8:], tailOf(trace, head))
	return traceIDField + string(id[:]) + string(rest)
}

// The primes of XXH64, and their inverses modulo 2^64.
const (
	prime1, inverse1 = 0x9E3779B185EBCA87, 0x0887493432BADB37
	prime2, inverse2 = 0xC2B2AE3D27D4EB4F, 0x0BA79078168D4BAF
	inverse3         = 0xE9E9F4C41D6DF849
	prime4, prime5   = 0x85EBCA77C2B2AE63, 0x27D4EB2F165667C5
)

// tailOf finds the last eight of sixteen bytes from their XXH64 and the first eight, by undoing the hash's steps.
func tailOf(hash, head uint64) uint64 {
	hash = (hash ^ hash>>32) * inverse3
	hash = (hash ^ hash>>29 ^ hash>>58) * inverse2
	hash ^= hash >> 33
	afterHead := bits.RotateLeft64((prime5+16)^bits.RotateLeft64(head*prime2, 31)*prime1, 27)*prime1 + prime4
	mixedTail := bits.RotateLeft64((hash-prime4)*inverse1, -27) ^ afterHead
	return bits.RotateLeft64(mixedTail*inverse1, -31) * inverse2
}
