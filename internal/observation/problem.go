package observation

import (
	"encoding/binary"
	"encoding/hex"

	"github.com/cespare/xxhash/v2"
)

// ProblemID names a problem: the failures on one server that share a fingerprint. The
// category is no part of it, so a correction or a better rule leaves its history whole.
func ProblemID(server, fingerprint string) string {
	var sum [8]byte
	binary.BigEndian.PutUint64(sum[:], xxhash.Sum64String(server+"\x00"+fingerprint))
	return hex.EncodeToString(sum[:])
}
