package calls_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
	"github.com/mcp-faultline/faultline/sink/calls"
)

type seen struct{ observation.Observation }

// span reads: who saw it, its id, its parent's, the tool, and from and to in milliseconds.
// The reporter's name gives its role.
func span(reporter string, id, parent uint64, tool string, from, to int64) seen {
	l := &observation.Labels{Source: reporter, Signal: observation.Span, Role: observation.Server, Weight: 1}
	l.Method, l.Tool = "tools/call", tool
	switch {
	case strings.HasPrefix(reporter, "agent"):
		l.Role, l.Traits = observation.Client, observation.Outbound
	case strings.HasPrefix(reporter, "gateway"):
		l.Role, l.Gateway = observation.Gateway, reporter
	}
	return seen{observation.Observation{Span: id, Parent: parent, Start: from * 1000, Duration: (to - from) * 1000, Labels: l}}
}

func (s seen) says(text string) seen {
	s.Failure = text
	return s
}

func (s seen) with(change func(*observation.Labels)) seen {
	s.Labels = new(*s.Labels)
	change(s.Labels)
	return s
}

func (s seen) detail() seen {
	return s.with(func(l *observation.Labels) { l.Role, l.Names = observation.Detail, observation.Names{} })
}

func (s seen) event(id uint64) seen {
	s.Origin, s.Parent = id, 0
	return s.with(func(l *observation.Labels) { l.Signal = observation.Event })
}

func (s seen) weighs(weight float64) seen {
	return s.with(func(l *observation.Labels) { l.Weight = weight })
}

const (
	noText  = "-"
	limited = "Rate limit exceeded"
	unpaid  = "Insufficient credits"
	tooSlow = "Request timed out"
)

func TestAssemble(t *testing.T) {
	classifier := classify.BuiltIn()
	assembler := calls.Assembler{Judge: func(o *observation.Observation, _ *observation.Names) calls.Cause {
		return calls.Cause{Verdict: classifier.Classify(classify.Evidence{Error: strings.TrimPrefix(o.Failure, noText), Failed: true})}
	}}
	f := func(name, want string, trace ...seen) {
		t.Helper()
		// Neither the order nor a resend may matter.
		random := rand.New(rand.NewPCG(1, 1))
		for range 8 {
			var observations []observation.Observation
			for _, s := range trace {
				observations = append(observations, slices.Repeat([]observation.Observation{s.Observation}, 1+random.IntN(2))...)
			}
			random.Shuffle(len(observations), reflect.Swapper(observations))
			var got []string
			for _, c := range assembler.Assemble(observations) {
				text := fmt.Sprint(c.Tool, "@", c.Root.Start/1000)
				if c.Cause != nil {
					text += " " + string(c.Cause.Category)
				}
				if !c.Counted {
					text += " uncounted"
				} else if c.Weight != 1 {
					text += fmt.Sprint(" x", c.Weight)
				}
				got = append(got, text)
			}
			if slices.Sort(got); strings.Join(got, ", ") != want {
				t.Errorf("%s: got %q, want %q", name, strings.Join(got, ", "), want)
				return
			}
		}
	}
	agent, gateway := span("agent", 1, 0, "find", 0, 100), span("gateway", 2, 1, "find", 10, 90)
	server := span("server", 3, 2, "find", 20, 80)

	f("hops", "find@0", agent, gateway, server)
	f("a clean outer span proves nothing", "find@0 rate_limited", agent, gateway, server.says(limited))
	f("the most specific cause", "find@0 payment_required", agent.says(noText), gateway.says(unpaid), server.says("Internal error"))
	f("the outermost timeout", "find@0 timeout", agent.says(tooSlow), gateway, server.says(limited))
	f("a timeout, seen from inside", "find@0 timeout", agent.says(tooSlow), server.says("context canceled"), gateway)
	f("an inner cancellation hides no failure", "find@0 unknown", agent.says("the flange is agog"), gateway, server.says("context canceled"))
	f("a caller's cancellation", "find@0 cancelled", agent.says("Request cancelled by the user"), gateway.says("connection closed"))
	f("a gateway's prefix", "find@0", span("agent", 1, 0, "crm__find", 0, 100), gateway, server)
	f("a prefix that is the server's name", "find@0", span("agent", 1, 0, "crm_find", 0, 100), gateway.with(func(l *observation.Labels) { l.Server = "crm" }))
	f("a name that only ends alike", "batch_find@0, find@10", span("agent", 1, 0, "batch_find", 0, 100), gateway)
	f("a missing name", "find@0", span("agent", 1, 0, "", 0, 100), gateway)
	f("clock skew with a link", "find@20000", span("agent", 1, 0, "find", 20000, 20100), gateway)
	f("a parent too far off", "find@10, find@90000", span("agent", 1, 0, "find", 90000, 90100), gateway)
	f("the smallest weight", "find@0 x2", agent.weighs(20), gateway.weighs(2), server.weighs(20))
	f("a circle", "find@0", span("agent", 1, 2, "find", 0, 100), span("agent", 2, 1, "find", 0, 100))

	f("a tool calls a tool", "find@0, load@30 rate_limited", agent, gateway, server, span("other", 4, 3, "load", 30, 40).says(limited))
	f("by a nameless client", "find@20, load@30", server, span("agent-in-server", 4, 3, "", 30, 50), span("other", 5, 4, "load", 35, 45))
	f("and back again", "find@20, find@40, load@30", server, span("other", 4, 3, "load", 30, 70), span("third", 5, 4, "find", 40, 50))

	first, second := span("server", 3, 2, "find", 20, 30), span("server", 4, 2, "find", 50, 60)
	f("a retry clears", "find@0", agent, gateway, first.says(limited), second)
	f("an earlier success does not", "find@0 rate_limited", agent, gateway, first, second.says(limited))
	f("nor does one at the same time", "find@0 rate_limited", agent, gateway, server.says(limited), second)
	f("the last attempt names the cause", "find@0 payment_required", agent, gateway, first.says(limited), second.says(unpaid))
	f("a retry does not clear its parent", "find@0 timeout", agent.says(tooSlow), gateway, first.says(limited), second)
	f("a gateway beside the server is no retry", "find@0 rate_limited", agent, span("server", 3, 1, "find", 5, 8).says(limited), gateway)

	orphan := span("server", 3, 99, "find", 20, 80)
	f("an HTTP span between", "find@0 rate_limited", agent, orphan.says(limited))
	f("siblings without their parent", "find@10", span("gateway", 2, 99, "find", 10, 90), orphan)
	f("three parts", "find@0", agent, span("gateway", 2, 98, "find", 10, 90), orphan)
	f("a gateway without its link", "find@0", agent, span("gateway", 2, 98, "find", 10, 90), span("server", 3, 1, "find", 20, 80))
	f("a server that outlives the timeout", "find@0 timeout", agent.says(tooSlow), span("server", 3, 99, "find", 20, 3000))
	f("a little skew without a link", "find@0", agent, span("server", 3, 99, "find", -20, 60))
	f("one after the other", "find@0, find@150", agent, span("server", 3, 99, "find", 150, 160))
	f("parallel calls of one reporter", "find@0, find@20", agent, span("agent", 2, 0, "find", 20, 80))
	f("one to one", "find@0, find@10 rate_limited", agent, span("agent", 2, 0, "find", 10, 120),
		span("server", 3, 98, "find", 5, 60), span("server", 4, 99, "find", 12, 99).says(limited))
	f("a retry without links", "find@10", gateway, span("gateway", 5, 2, "find", 15, 35).says(limited), span("gateway", 6, 2, "find", 45, 65),
		span("server", 3, 98, "find", 20, 30).says(limited), span("server", 4, 99, "find", 50, 60))

	upstream := span("server", 7, 3, "", 30, 40).says("HTTP 402").detail()
	f("a child request explains", "find@20 payment_required", server.says(noText), upstream)
	f("but fails nothing", "find@20", server, upstream)
	f("and yields to a stated cause", "find@20 rate_limited", server.says(limited), upstream)
	f("from further down", "find@0 payment_required", agent.says(noText), upstream)
	f("unless two calls could own it", "find@0 unknown, load@0", agent.says(noText), span("agent", 2, 0, "load", 0, 100), upstream)
	f("the agent's own request", "find@0 unknown", agent.says(noText), span("agent", 7, 9, "", 30, 40).says("HTTP 429").detail())
	f("evidence alone is no call", "", upstream)

	trait := func(s seen, traits observation.Traits) seen {
		return s.with(func(l *observation.Labels) { l.Traits |= traits })
	}
	framework, sdk := trait(agent, observation.Tentative), span("agent", 2, 1, "find", 10, 90)
	f("a framework knows what its SDK does not", "find@0 rate_limited", framework.says(limited), sdk)
	f("an agent's own tool", "find@0", framework, sdk, trait(span("agent", 5, 0, "add", 0, 9), observation.Tentative).says(limited))
	f("a tool that may be its own", "find@0 uncounted", framework)
	echo := func(id uint64, from int64) seen {
		return trait(span("gateway", id, 2, "find", from, from+50), observation.Echo|observation.Outbound)
	}
	f("an echo, and a later call's", "find@10, find@500 rate_limited uncounted", gateway, echo(3, 20), echo(4, 500).says(limited))

	backend := func(name string, id uint64, from int64) seen {
		return span(name, id, 2, "", from, from+9).with(func(l *observation.Labels) { l.Method, l.Server = "initialize", name })
	}
	fanOut := span("gateway", 2, 0, "", 10, 90).with(func(l *observation.Labels) { l.Method = "initialize" })
	f("one backend's success clears no other's failure", "@10 rate_limited, @40", fanOut, backend("memory", 3, 20).says(limited), backend("files", 4, 40))

	var crowd []seen
	for i := range int64(600) {
		outer, inner := span("agent", uint64(i+1), 0, "find", 0, 5000+i), span("server", uint64(i+1001), 9999, "find", 1+i, 4000)
		if i%3 == 0 {
			outer, inner = outer.says(limited), inner.says(limited)
		}
		crowd = append(crowd, outer, inner)
	}
	f("a crowd without links", strings.Repeat("find@0, ", 400)+strings.Repeat("find@0 rate_limited, ", 199)+"find@0 rate_limited", crowd...)

	f("an event names a span", "find@10 rate_limited", gateway, gateway.event(1).says(limited))
	f("two name a span that never came", "find@10 rate_limited", gateway.event(1).says(noText), gateway.event(2).says(limited))
	f("events about different tools", "find@10, load@10", gateway.event(1), span("gateway", 2, 0, "load", 10, 90).event(2))
	f("and that span is there", "find@10, load@10 rate_limited", gateway, gateway.event(1), span("gateway", 2, 0, "load", 10, 90).event(2).says(limited))
	f("an unsampled log", "find@10", gateway.weighs(20), gateway.event(1))
}
