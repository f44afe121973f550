package observation_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
)

func TestAFailureSurvivesEncoding(t *testing.T) {
	for _, want := range []observation.Failure{
		{TraceID: [16]byte{1}, Evidence: classify.Evidence{
			HTTPMethod: "POST", HTTPStatus: 401, Headers: map[string]string{"www-authenticate": "Bearer realm=a:b"}, CredentialSent: new(false),
			InSession: true, Response: "{}", Error: "no", ErrorType: "E", RPCCode: new(0), Failed: true,
		}},
		{Evidence: classify.Evidence{Failed: true}, Verdict: &classify.Verdict{Category: classify.Busy, RetryAfterSeconds: new(1.5)}},
	} {
		if got, err := observation.ParseFailure(string(want.Append(nil))); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v, want %+v", got, err, want)
		}
	}
}

func encode(observations []observation.Observation) [][]byte {
	var encoder observation.Encoder
	for i := range observations {
		encoder.Add(&observations[i])
	}
	return encoder.Chunks()
}

func sample(n int) (observations []observation.Observation) {
	labels := []*observation.Labels{{Source: "a", Weight: 1}, {Signal: observation.Log, Role: observation.Server, Traits: observation.Blind, Weight: 1.0 / 3}}
	for i := range n {
		observations = append(observations, observation.Observation{
			Trace: 1, Span: 2, Parent: 3, Origin: 4, Start: int64(i), Duration: observation.NoDuration, Labels: labels[i%2], Caller: strings.Repeat("u", i%200),
		})
	}
	return observations
}

func TestChunksCanShareAMessage(t *testing.T) {
	want := sample(5000)
	chunks := encode(want)
	got, err := observation.Dictionary{}.Decode(nil, bytes.Join(chunks, nil))
	if len(chunks) < 2 || err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%d chunks gave %d observations, %v", len(chunks), len(got), err)
	}
}

func TestAMessageCutShortIsRefusedWhole(t *testing.T) {
	message := encode(sample(3))[0]
	for size := 1; size < len(message); size++ {
		if got, err := (observation.Dictionary{}).Decode(nil, message[:size]); err == nil || len(got) > 0 {
			t.Errorf("%d of %d bytes gave %d observations, %v", size, len(message), len(got), err)
		}
	}
}

func TestACompressedMessageIsTakenWholeOrNotAtAll(t *testing.T) {
	want := sample(300)
	chunks := encode(want)[0]
	message := observation.AppendCompressed(nil, chunks)
	if got, err := (observation.Dictionary{}).Decode(nil, message); err != nil || !reflect.DeepEqual(got, want) || observation.ExpandedSize(message) != len(chunks) {
		t.Errorf("got %d observations in %d bytes, %v", len(got), observation.ExpandedSize(message), err)
	}
	bad := [][]byte{observation.AppendCompressed(nil, bytes.Repeat(chunks, 200)), observation.AppendCompressed(nil, chunks[:len(chunks)-1])}
	for size := 1; size < len(message); size++ {
		bad = append(bad, message[:size])
	}
	for _, message := range bad {
		if got, err := (observation.Dictionary{}).Decode(nil, message); err == nil || len(got) > 0 {
			t.Errorf("%d bytes gave %d observations, %v", len(message), len(got), err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(observation.AppendCompressed(nil, encode(sample(3))[0]))
	f.Add(encode(sample(3))[0])
	f.Fuzz(func(t *testing.T, message []byte) {
		first, err := observation.Dictionary{}.Decode(nil, message)
		if err != nil {
			return
		}
		if again, err := (observation.Dictionary{}).Decode(nil, bytes.Join(encode(first), nil)); err != nil || len(again) != len(first) {
			t.Errorf("%d observations became %d, %v", len(first), len(again), err)
		}
	})
}
