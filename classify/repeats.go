package classify

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/mcp-faultline/faultline/classify/internal/memo"
)

// Repeats gives a Classifier's verdicts, and works out only once those of evidence that comes again and again.
// It is not safe for concurrent use. It keeps the evidence's strings, and its verdicts share their pointers and slices.
type Repeats struct {
	Classifier *Classifier

	key []byte
	// texts spares making the key of a message that is new.
	texts, recent memo.Recent
	// verdicts has nil for those that depend on the time.
	verdicts memo.Table[*Verdict]
}

// Classify returns the verdict on one call.
func (r *Repeats) Classify(e Evidence) Verdict {
	if !r.texts.HasText(cmp.Or(e.Response, e.Error)) {
		return r.Classifier.Classify(e)
	}
	r.key = e.appendKey(r.key[:0])
	if !r.recent.Has(r.key) {
		return r.Classifier.Classify(e)
	}
	known := r.verdicts.Get(r.key, func() *Verdict {
		if v, timed := r.Classifier.classify(e); !timed {
			return &v
		}
		return nil
	})
	if known == nil {
		return r.Classifier.Classify(e)
	}
	return *known
}

// appendKey appends all of the evidence but its time.
func (e *Evidence) appendKey(key []byte) []byte {
	number := func(n int) { key = binary.AppendVarint(key, int64(n)) }
	text := func(s string) { number(len(s)); key = append(key, s...) }
	for _, s := range [...]string{e.Server, e.Tool, e.Method, e.HTTPMethod, e.Response, e.Error, e.ErrorType} {
		text(s)
	}
	flags := 0
	for i, holds := range [...]bool{e.Failed, e.InSession, e.RPCCode != nil, e.CredentialSent != nil, e.CredentialSent != nil && *e.CredentialSent} {
		if holds {
			flags |= 1 << i
		}
	}
	number(flags)
	if number(e.HTTPStatus); e.RPCCode != nil {
		number(*e.RPCCode)
	}
	if len(e.Headers) > 0 {
		for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
			text(name)
			text(e.Headers[name])
		}
	}
	return key
}
