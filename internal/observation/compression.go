package observation

import (
	"fmt"
	"slices"

	"github.com/klauspost/compress/s2"
)

// A message of this version is that byte, and then its chunks as one S2 block. They shrink to
// less than half, which costs less than NATS would spend on copying and syncing the rest.
const compressedVersion = 3

// maxExpandedBytes is well above what one message is ever given.
const maxExpandedBytes = 4 << 20

// AppendCompressed appends the message that holds the chunks.
func AppendCompressed(dst, chunks []byte) []byte {
	dst = slices.Grow(append(dst, compressedVersion), s2.MaxEncodedLen(len(chunks)))
	return dst[:len(dst)+len(s2.Encode(dst[len(dst):cap(dst)], chunks))]
}

func isCompressed(message []byte) bool { return len(message) > 0 && message[0] == compressedVersion }

// ExpandedSize is the size of a message's chunks.
func ExpandedSize(message []byte) int {
	if isCompressed(message) {
		if size, err := s2.DecodedLen(message[1:]); err == nil && size <= maxExpandedBytes {
			return size
		}
	}
	return len(message)
}

// AppendChunks appends a message's chunks. On an error it returns dst as it was.
func AppendChunks(dst, message []byte) ([]byte, error) {
	if !isCompressed(message) {
		return append(dst, message...), nil
	}
	size, err := s2.DecodedLen(message[1:])
	if err == nil && size > maxExpandedBytes {
		return dst, fmt.Errorf("the message claims to hold %d bytes, and the limit is %d", size, maxExpandedBytes)
	}
	if err == nil {
		dst = slices.Grow(dst, size)
		_, err = s2.Decode(dst[len(dst):][:size], message[1:])
	}
	if err != nil {
		return dst, fmt.Errorf("the message cannot be expanded: %w", err)
	}
	return dst[:len(dst)+size], nil
}
