package demo

import (
	"math/rand/v2"
	"time"
)

// A policy is how a client answers its nth failure in a row. It may change the call's arguments.
type policy func(r *rand.Rand, c *call, n int) (pause time.Duration, again bool)

var policies = map[string]policy{
	// A person reads the error, and sometimes asks once more.
	"desktop-chat": func(r *rand.Rand, _ *call, n int) (time.Duration, bool) {
		return time.Duration(20+r.IntN(40)) * time.Second, n == 1 && r.IntN(4) == 0
	},
	// It does all that it should.
	"ide-agent": func(r *rand.Rand, c *call, n int) (time.Duration, bool) {
		f := c.failure
		if f.mendable > 0 {
			c.arguments = r.Uint32()
		}
		return f.wait + time.Duration(n*(1000+r.IntN(1000)))*ms, n < 4 && f.wait < time.Minute && f.mendable+f.passing > 0
	},
	// It waits politely, but does not ask whether that can help.
	"support-bot": func(r *rand.Rand, c *call, n int) (time.Duration, bool) {
		return c.failure.wait + time.Duration(2000+r.IntN(4000))*ms, n < 2 && c.failure.wait < time.Minute
	},
	// It heeds no error.
	"batch-runner": func(_ *rand.Rand, c *call, n int) (time.Duration, bool) {
		return time.Second, n < 4 && c.failure.took == 0
	},
}

// appendAttempts adds a call and its retries. usual is how long it takes to succeed.
func appendAttempts(calls []call, r *rand.Rand, c call, usual time.Duration) []call {
	for n := 1; ; n++ {
		if calls = append(calls, c); c.failure == nil {
			return calls
		}
		arguments := c.arguments
		pause, again := policies[c.client](r, &c, n)
		if !again {
			return calls
		}
		c.id, c.start = newID(r), c.end().Add(pause)
		chance := c.failure.passing
		if c.arguments != arguments {
			chance = c.failure.mendable
		}
		if pause >= c.failure.wait && r.Float64() < chance {
			c.failure, c.duration = nil, usual
		}
	}
}
