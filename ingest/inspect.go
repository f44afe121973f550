package ingest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mcp-faultline/faultline/ingest/emitter"
	"github.com/mcp-faultline/faultline/ingest/event"
	"github.com/mcp-faultline/faultline/ingest/record"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/internal/redact"
)

// An Inspector reads requests as a Receiver does, and tells how. It stores nothing.
type Inspector struct {
	// Observed, if set, is given what a Receiver would have stored.
	Observed func([]observation.Observation)

	receiver *Receiver
	kinds    map[Kind]*Findings
}

// A Kind is the records of one source that were read alike.
type Kind struct {
	Source, Emitter string
	// Signal is span, log or event.
	Signal observation.Signal
	Fate   Fate
}

// A Fate is what a record was taken for.
type Fate int

// The fates, from the most to the least interesting.
const (
	NotUnderstood Fate = iota
	ToolCall
	AgentsTool
	OtherRequest
	OnlyEvidence
	Unrelated
)

// Findings say how one kind of record was read. They hold the names of keys, and no values.
type Findings struct {
	Kind
	Records, Failed int
	// Blind and Unproven count successes. ToolErrors counts the failures that end being unproven.
	Blind, Unproven, ToolErrors int
	Took                        []emitter.Taking
	Ignored                     []string
	// Hides is what the emitter leaves no record of, and Profile the configuration that would count these records.
	Hides, Profile string
}

// Limits on what an Inspector lists.
const (
	maxKinds       = 1000
	maxKeysPerKind = 200
)

// NewInspector reads by a configuration that has passed its Check.
func NewInspector(config Config) *Inspector {
	i := &Inspector{receiver: NewReceiver(Options{Config: config, Redactor: redact.New(nil)}), kinds: map[Kind]*Findings{}}
	i.receiver.watch = i.note
	return i
}

// Accept is like a Receiver's.
func (i *Inspector) Accept(_ context.Context, request Request) (Result, error) {
	b := i.receiver.newBatch(request.Sender, time.Now())
	defer i.receiver.batches.Put(b)
	if err := b.read(request, i.receiver.retries.arrive(request, b.now).id); err != nil {
		return Result{}, &Refusal{Undecodable, errors.New(printable(err))}
	}
	for _, chunk := range b.encoder.Chunks() {
		if i.Observed != nil {
			observations, err := observation.Dictionary{}.Decode(nil, chunk)
			if err != nil {
				return Result{}, err
			}
			i.Observed(observations)
		}
	}
	return b.result, nil
}

// witness tells an Inspector of the record that was just read. err is why it gave no report.
func (b *batch) witness(r *emitter.Report, err error) {
	if b.watch == nil {
		return
	}
	if errors.Is(err, event.ErrNotMCP) {
		b.watch(b, nil)
	} else if err == nil {
		b.watch(b, r)
	}
}

func (i *Inspector) note(b *batch, r *emitter.Report) {
	account := b.reader.Account()
	kind := Kind{Source: account.Service, Signal: observation.Span, Fate: fateOf(r)}
	if account.Kind == record.Line {
		kind.Signal = observation.Log
	}
	if r != nil {
		kind.Source, kind.Emitter = cmp.Or(r.Service, r.Emitter), r.Emitter
	}
	if kind.Emitter == event.Emitter && kind.Fate != NotUnderstood {
		kind.Signal, account = observation.Event, event.AccountOf(account)
	}
	if kind.Source = b.cleanName(kind.Source); i.kinds[kind] == nil && len(i.kinds) >= maxKinds {
		kind.Source = "(other)"
	}
	f := i.kinds[kind]
	if f == nil {
		kind.Source = cleanNote(kind.Source)
		f = &Findings{Kind: kind}
		i.kinds[kind] = f
	}
	f.Records++
	if r != nil {
		f.add(r, account)
	}
}

func fateOf(r *emitter.Report) Fate {
	switch {
	case r == nil:
		return Unrelated
	case r.Traits.Has(observation.Unread):
		return NotUnderstood
	case r.Traits.Has(observation.Tentative):
		return AgentsTool
	case r.Role == observation.Detail || r.Traits.Has(observation.Joins|observation.Echo):
		return OnlyEvidence
	case r.Method == emitter.ToolsCall || r.Method == "":
		return ToolCall
	}
	return OtherRequest
}

func (f *Findings) add(r *emitter.Report, account emitter.Account) {
	switch {
	case r.Evidence.Failed:
		f.Failed++
	case r.Traits.Has(observation.Blind):
		f.Blind++
	case r.Traits.Has(observation.Unproven):
		f.Unproven++
	}
	if r.Traits.Has(observation.ToolError) {
		f.ToolErrors++
	}
	if account.Profile != nil {
		f.Hides = account.Profile.Hides
	}
	if f.Profile == "" && r.Profile != "" {
		f.Profile = cleanNote(r.Profile)
	}
	for _, t := range account.Took {
		if len(f.Took) < maxKeysPerKind && !slices.Contains(f.Took, t) {
			f.Took = append(f.Took, t)
		}
	}
	for _, key := range account.Ignored {
		if len(f.Ignored) < maxKeysPerKind && !slices.Contains(f.Ignored, key) {
			f.Ignored = append(f.Ignored, key)
		}
	}
}

// Findings returns all that were made, by fate and then by size.
func (i *Inspector) Findings() []Findings {
	var all []Findings
	for _, found := range i.kinds {
		f := *found
		f.Took, f.Ignored = nil, nil
		for _, t := range found.Took {
			f.Took = append(f.Took, emitter.Taking{Field: t.Field, Key: cleanNote(t.Key)})
		}
		slices.SortStableFunc(f.Took, func(a, b emitter.Taking) int { return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Key, b.Key)) })
		for _, key := range slices.Sorted(slices.Values(found.Ignored)) {
			if !slices.ContainsFunc(found.Took, func(t emitter.Taking) bool { return t.Key == key }) {
				f.Ignored = append(f.Ignored, cleanNote(key))
			}
		}
		all = append(all, f)
	}
	slices.SortFunc(all, func(a, b Findings) int {
		return cmp.Or(cmp.Compare(a.Fate, b.Fate), cmp.Compare(b.Records, a.Records), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Emitter, b.Emitter), cmp.Compare(a.Signal, b.Signal))
	})
	return all
}
