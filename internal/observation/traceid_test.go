package observation

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/mcp-faultline/faultline/classify"
)

func TestAFailureIsStoredWithoutItsTraceIDAndComesBackWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 10_000 {
		f := Failure{Evidence: classify.Evidence{Error: "boom"}}
		binary.BigEndian.PutUint64(f.TraceID[8:], random.Uint64())
		isShort, isUnrelated := i%10 == 1, i%10 == 2
		if !isShort {
			binary.BigEndian.PutUint64(f.TraceID[:], random.Uint64())
		}
		o := Observation{Trace: xxhash.Sum64(f.TraceID[:]), Failure: string(f.Append(nil))}
		if isUnrelated {
			o.Trace = random.Uint64()
		}
		head, rest := o.SplitFailure()
		if got := JoinFailure(o.Trace, head, []byte(rest)); got != o.Failure {
			t.Fatalf("%q came back as %q", o.Failure, got)
		}
		if split := len(rest) < len(o.Failure); split == (isShort || isUnrelated) {
			t.Fatalf("of %q, %q is stored", o.Failure, rest)
		}
	}
}
