package model

import (
	"encoding/binary"
	"math"

	"github.com/mcp-faultline/faultline/classify/internal/linear"
)

// AppendKey appends bytes that two cases share only if they are equal.
func (c *Case) AppendKey(key []byte) []byte {
	le := binary.LittleEndian
	for _, n := range [...]int{len(c.Wording), len(c.Rules), c.Words, c.Ruled} {
		key = binary.AppendVarint(key, int64(n))
	}
	for _, features := range [...][]linear.Feature{c.Wording, c.Rules} {
		for _, f := range features {
			key = le.AppendUint64(key, uint64(f.ID)<<32|uint64(math.Float32bits(f.Value)))
		}
	}
	key = append(key, byte(one(c.Firm)), byte(one(c.ByNumber)), byte(one(c.Stated)), byte(one(c.Familiar)))
	for class, score := range &c.Scores {
		if score != 0 || c.Barred[class] {
			key = le.AppendUint32(append(key, byte(class), byte(one(c.Barred[class]))), math.Float32bits(score))
		}
	}
	return append(key, math.MaxUint8) // No class, so that the key ends whatever follows it.
}
