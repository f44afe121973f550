package classify

// A Basis says what kind of evidence decided a verdict.
type Basis string

// The bases. The last two belong to Unknown.
const (
	BasisCode      Basis = "code"      // a machine code, such as "rate_limited" or -32602
	BasisText      Basis = "text"      // the wording of a message
	BasisStatus    Basis = "status"    // an HTTP status
	BasisUnmatched Basis = "unmatched" // there is text, and no rule knows it: write a rule
	BasisNone      Basis = "none"      // the emitter gave no cause: fix the telemetry
)

// SureFrom is the confidence from which a verdict is sure. Below it, its category is only likely.
const SureFrom = 0.9

// A Verdict says why a call failed, whether a retry can help, and who has to act.
type Verdict struct {
	Category    Category    `json:"category"`
	Disposition Disposition `json:"disposition"`
	Action      Action      `json:"action,omitempty"`
	Owner       Owner       `json:"owner,omitempty"`

	// Confidence is the chance, from 0 to 1, that Category is right.
	// For Unknown, it is the chance that the evidence really names no cause.
	Confidence float64 `json:"confidence"`
	// RunnerUp is the next likeliest category of a verdict that is not sure.
	RunnerUp Category `json:"runner_up,omitempty"`
	// Stated is Retryable or Fatal where the error itself says so, by a flag or a wait.
	Stated Disposition `json:"stated,omitempty"`
	// Settled means that a user's rule, a known vendor's dialect or what the error
	// states about retrying decided the verdict, so that no further guess should overrule it.
	Settled bool `json:"settled,omitempty"`

	// Status is the failing HTTP status from deepest inside the wrapping.
	Status            int      `json:"status,omitempty"`
	RPCCode           *int     `json:"rpc_code,omitempty"`
	RetryAfterSeconds *float64 `json:"retry_after_seconds,omitempty"`
	// Dialect names the innermost envelope, such as "problem_details".
	Dialect string `json:"dialect,omitempty"`
	Basis   Basis  `json:"basis,omitempty"`
	// Guessed means that the model chose a cause that the rules did not.
	Guessed bool `json:"guessed,omitempty"`

	// Message is the error's own words, at most MaxMessageBytes of them.
	Message string `json:"message,omitempty"`
	// Template is Message with ids, numbers, paths and quoted values masked.
	Template string `json:"template,omitempty"`
	// Fingerprint is the same for every occurrence of one problem: a hash of Template and Status, whatever the category.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Hint says what to do next. A vendor's rules give that vendor's advice.
	Hint    string  `json:"hint,omitempty"`
	Details Details `json:"details,omitzero"`

	idempotent bool     // the call carried an idempotency key
	reset      *float64 // when a window resets, which is a wait only if a limit was hit
}

// Sure reports a verdict whose confidence is at least SureFrom. One can be sure that the cause is Unknown.
func (v Verdict) Sure() bool { return v.Confidence >= SureFrom }

// Details are the parts of an error that help to put it right.
type Details struct {
	RequestID     string `json:"request_id,omitempty"`
	RequiredScope string `json:"required_scope,omitempty"`
	RequiredAddon string `json:"required_addon,omitempty"`
	// Fields are the paths of the arguments that were rejected, such as "items.0.name".
	Fields           []string `json:"fields,omitempty"`
	IdempotentReplay bool     `json:"idempotent_replay,omitempty"`
}
