package calls

import (
	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/observation"
)

// JudgeWith classifies a failure in the light of its whole call: a rule may be scoped
// to a server that only another hop could name. The result is not safe for concurrent use.
func JudgeWith(classifier *classify.Classifier) Judge {
	repeats := &classify.Repeats{Classifier: classifier}
	return func(o *observation.Observation, call *observation.Names) Cause {
		// The worker stores only what parses, and what could be read of any other still counts as a failure.
		failure, _ := observation.ParseFailure(o.Failure)
		if failure.Verdict != nil {
			return Cause{Verdict: *failure.Verdict, TraceID: failure.TraceID}
		}
		return Cause{Verdict: repeats.Classify(o.Situate(failure.Evidence, call)), TraceID: failure.TraceID}
	}
}
