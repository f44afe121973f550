package workload

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// Agents is the traffic of agents with known policies, and what each knows became of its failures.
type Agents struct {
	// Spans has a gateway's span for each call, and for some the server's as well.
	Spans []Span
	// Truth has a line for each failure: its trace id, outcome, further attempts, and how it was wasted.
	Truth  []string
	random *rand.Rand
}

// TruthSQL reads the same from the view outcomes, as Agents.Want has it.
const TruthSQL = `SELECT trace_id, outcome, retries, if(wasted = '', '-', wasted) FROM outcomes(since = 86400, until = now() + 86400)
	WHERE server = 'library' ORDER BY trace_id`

// Want is the result of TruthSQL, with spaces between the columns.
func (a *Agents) Want() string { return strings.Join(slices.Sorted(slices.Values(a.Truth)), "\n") }

// What the simulated servers say.
const (
	Throttled   = "Rate limit exceeded. Retry after 20 seconds."
	LongQuota   = "Rate limit exceeded. Retry after 1500 seconds."
	Unavailable = "503 Service Unavailable"
	NoCredit    = `{"code":402,"error":"Payment Required"}`
	BadArgument = `Invalid arguments for tool search: [{"code":"too_big","path":["limit"],"message":"Number must be less than or equal to 100"}]`
)

// A try is one call: the pause before it, its arguments, its error if it fails, and whether the agent should have known.
type try struct {
	pause           time.Duration
	arguments       int
	failure, wasted string
}

// policies give the chains of calls that one agent makes at the same time, to one tool.
var policies = map[string]func(r *rand.Rand) [][]try{
	"back off": func(r *rand.Rand) [][]try {
		var chain []try
		for i := range 1 + r.IntN(5) {
			chain = append(chain, try{pause: time.Second << i, failure: Unavailable})
		}
		return [][]try{append(chain, try{pause: time.Minute})}
	},
	"heed the wait": func(*rand.Rand) [][]try {
		return [][]try{{{failure: Throttled}, {pause: 20 * time.Second, failure: LongQuota}, {pause: 30 * time.Minute}}}
	},
	"ignore the wait": func(r *rand.Rand) [][]try {
		chain := append([]try{{failure: Throttled}}, slices.Repeat([]try{{pause: time.Second, failure: Throttled, wasted: "early"}}, 1+r.IntN(4))...)
		return [][]try{append(chain, slices.Repeat([]try{{pause: time.Second}}, r.IntN(2))...)}
	},
	"loop": func(r *rand.Rand) [][]try {
		again := try{pause: time.Duration(r.IntN(180)) * time.Second, failure: NoCredit, wasted: "repeated"}
		return [][]try{append([]try{{failure: NoCredit}}, slices.Repeat([]try{again}, 1+r.IntN(20))...)}
	},
	"mend the arguments": func(*rand.Rand) [][]try {
		return [][]try{{{failure: BadArgument}, {failure: BadArgument, wasted: "repeated"}, {arguments: 1, failure: BadArgument}, {arguments: 2}}}
	},
	"give up": func(*rand.Rand) [][]try { return [][]try{{{failure: Unavailable}}} },
	"come back much later": func(*rand.Rand) [][]try {
		return [][]try{{{failure: Unavailable}}, {{pause: 11 * time.Minute}}}
	},
	"call in parallel": func(*rand.Rand) [][]try {
		return [][]try{
			{{failure: Unavailable}, {pause: 9 * time.Second}},
			{{arguments: 1, failure: Unavailable}},
			{{arguments: 2, failure: Unavailable}, {pause: time.Second, arguments: 2, failure: Unavailable}},
			{{pause: 5 * time.Second, arguments: 3}},
		}
	},
}

// Simulate has each policy followed by some agents, which begin within an hour of start and are done within three.
func Simulate(seed uint64, start time.Time, each int) *Agents {
	a := &Agents{random: rand.New(rand.NewPCG(seed, 0))}
	for _, name := range slices.Sorted(maps.Keys(policies)) {
		for i := range each {
			begin := start.Add(time.Duration(a.random.Int64N(3600e3)) * time.Millisecond)
			for _, chain := range policies[name](a.random) {
				a.act(name, fmt.Sprint(name, " ", seed, " ", i), begin, chain)
			}
		}
	}
	return a
}

func (a *Agents) act(client, user string, now time.Time, chain []try) {
	outcome := "gave_up"
	if chain[len(chain)-1].failure == "" {
		outcome = "recovered"
	} else if len(chain) == 1 {
		outcome = "not_retried"
	}
	for i, t := range chain {
		gateway := ToolCall(a.random.Uint64()|1, a.random.Uint64()|1, "search", now.Add(t.pause))
		gateway.Service, gateway.Took = "gateway", time.Duration(20+a.random.IntN(3000))*time.Millisecond
		maps.Copy(gateway.Attrs, Attrs{
			"user.id": user, "mcp.client.name": client, "server.address": "library", "gen_ai.tool.call.arguments": fmt.Sprintf(`{"query":"private-%d"}`, t.arguments),
		})
		// Where only the server tells of a failure, the call passes for a success until its span has come.
		if a.random.IntN(3) == 0 {
			server := ToolCall(gateway.Trace, a.random.Uint64()|1, "search", gateway.Start.Add(5*time.Millisecond))
			server.Service, server.Parent, server.Took, server.Message = "library", gateway.ID, gateway.Took-10*time.Millisecond, t.failure
			a.Spans = append(a.Spans, server)
		} else {
			gateway.Message = t.failure
		}
		a.Spans, now = append(a.Spans, gateway), gateway.Start.Add(gateway.Took)
		if t.failure != "" {
			a.Truth = append(a.Truth, fmt.Sprint(TraceID(gateway.Trace), " ", outcome, " ", len(chain)-1-i, " ", cmp.Or(t.wasted, "-")))
		}
	}
}

// Batches deals the spans out in random order, and a tenth of them twice.
func (a *Agents) Batches(n int) [][]Span {
	batches := make([][]Span, n)
	for _, span := range a.Spans {
		for range 1 + a.random.IntN(10)/9 {
			i := a.random.IntN(n)
			batches[i] = append(batches[i], span)
		}
	}
	return batches
}
