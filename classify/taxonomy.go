package classify

import "slices"

// A Category is the cause of a failure. It fixes the failure's disposition,
// default action and owner.
type Category string

// The categories. OK is a call that succeeded.
const (
	OK                Category = "ok"
	InvalidArguments  Category = "invalid_arguments"
	UnknownTool       Category = "unknown_tool"
	NotFound          Category = "not_found"
	Conflict          Category = "conflict"
	InvalidState      Category = "invalid_state"
	TooLarge          Category = "too_large"
	ProtocolError     Category = "protocol_error"
	Unauthenticated   Category = "unauthenticated"
	InsufficientScope Category = "insufficient_scope"
	PermissionDenied  Category = "permission_denied"
	PlanRestricted    Category = "plan_restricted"
	PaymentRequired   Category = "payment_required"
	RateLimited       Category = "rate_limited"
	QuotaExhausted    Category = "quota_exhausted"
	PolicyBlocked     Category = "policy_blocked"
	Misconfigured     Category = "misconfigured"
	Busy              Category = "busy"
	SessionExpired    Category = "session_expired"
	Timeout           Category = "timeout"
	ConnectionLost    Category = "connection_lost"
	Unavailable       Category = "unavailable"
	UpstreamError     Category = "upstream_error"
	InternalError     Category = "internal_error"
	InvalidResponse   Category = "invalid_response"
	Cancelled         Category = "cancelled"
	Handshake         Category = "handshake"
	Unknown           Category = "unknown"
)

// A Disposition says whether repeating the same call can help.
type Disposition string

// The dispositions.
const (
	Retryable          Disposition = "retryable" // the same call can succeed later
	Fatal              Disposition = "fatal"     // it fails until somebody changes something
	Benign             Disposition = "benign"    // looks like an error, and needs no one
	DispositionUnknown Disposition = "unknown"
	DispositionOK      Disposition = "ok"
)

// An Action is the next step after a failure.
type Action string

// The actions.
const (
	ActionFixArguments    Action = "fix_arguments"
	ActionRefreshTools    Action = "refresh_tools"
	ActionReread          Action = "reread"
	ActionReduceSize      Action = "reduce_size"
	ActionFixClient       Action = "fix_client"
	ActionReauthenticate  Action = "reauthenticate"
	ActionRequestScope    Action = "request_scope"
	ActionGrantAccess     Action = "grant_access"
	ActionUpgradePlan     Action = "upgrade_plan"
	ActionAddCredits      Action = "add_credits"
	ActionWait            Action = "wait"
	ActionReviewPolicy    Action = "review_policy"
	ActionFixConfig       Action = "fix_config"
	ActionBackoff         Action = "backoff"
	ActionReconnect       Action = "reconnect"
	ActionVerifyThenRetry Action = "verify_then_retry"
	ActionFixServer       Action = "fix_server"
	ActionNone            Action = "none"
	ActionInvestigate     Action = "investigate"
)

// An Owner is who has to act on a failure.
type Owner string

// The owners.
const (
	OwnerCaller   Owner = "caller"   // the agent, which picked the tool and its arguments
	OwnerClient   Owner = "client"   // the MCP client software
	OwnerAccount  Owner = "account"  // the holder of the key, the plan and the bill
	OwnerOperator Owner = "operator" // the team that deploys gateways and servers
	OwnerServer   Owner = "server"   // the authors of the server
	OwnerUnknown  Owner = "unknown"
)

type definition struct {
	category        Category
	disposition     Disposition
	action          Action
	owner           Owner
	meaning, advice string
}

var taxonomy = []definition{
	{InvalidArguments, Fatal, ActionFixArguments, OwnerCaller,
		"The tool refused its arguments: a schema violation, a missing or wrong value, or a query that does not parse.",
		"Correct the arguments before calling again."},
	{UnknownTool, Fatal, ActionRefreshTools, OwnerCaller,
		"The server has no tool or prompt of that name.",
		"List the server's tools again and call one that it offers."},
	{NotFound, Fatal, ActionFixArguments, OwnerCaller,
		"The record, file, element or table that the call names is not there.",
		"Check the id or path, or look the thing up first."},
	{Conflict, Fatal, ActionReread, OwnerCaller,
		"The thing exists already, or was changed after it was read.",
		"Read the current version, then decide whether to repeat the change."},
	{InvalidState, Fatal, ActionReread, OwnerCaller,
		"The call is well formed, but its target is in a state that rules it out.",
		"Read the target's state and take the step that it needs first."},
	{TooLarge, Fatal, ActionReduceSize, OwnerCaller,
		"The request or its result is bigger than a size, token or context limit allows.",
		"Send or ask for less: split, filter or page."},
	{ProtocolError, Fatal, ActionFixClient, OwnerClient,
		"The client broke MCP or JSON-RPC, or used a version or method that the server lacks.",
		"Fix or update the MCP client."},
	{Unauthenticated, Fatal, ActionReauthenticate, OwnerAccount,
		"The credential is missing, wrong, expired or revoked.",
		"Sign in again or replace the key."},
	{InsufficientScope, Fatal, ActionRequestScope, OwnerAccount,
		"The token is good, but was not granted the OAuth scope that the call needs.",
		"Authorize again, asking for the missing scope."},
	{PermissionDenied, Fatal, ActionGrantAccess, OwnerAccount,
		"The caller is known, and its role or access list does not allow the call.",
		"Grant this identity access, or use one that has it."},
	{PlanRestricted, Fatal, ActionUpgradePlan, OwnerAccount,
		"The feature is outside the account's plan, licence or add-ons, or the account is at a cap that never resets, such as seats or storage.",
		"Move to a plan that includes the feature."},
	{PaymentRequired, Fatal, ActionAddCredits, OwnerAccount,
		"The credits, balance or budget ran out, or a payment failed.",
		"Add credits or settle the bill: waiting will not help."},
	{RateLimited, Retryable, ActionWait, OwnerAccount,
		"Too many requests, tokens or parallel calls in a short time.",
		"Wait, then retry at a lower rate."},
	{QuotaExhausted, Retryable, ActionWait, OwnerAccount,
		"An hourly or longer allowance is spent, and will reset by itself.",
		"Wait for the allowance to reset, or raise it: quick retries will not help."},
	{PolicyBlocked, Fatal, ActionReviewPolicy, OwnerOperator,
		"A guardrail, allow-list, content filter or other rule refused the call.",
		"Review the rule that refused the call."},
	{Misconfigured, Fatal, ActionFixConfig, OwnerOperator,
		"The deployment is wrong: an address, variable, certificate or program is bad or missing.",
		"Fix the server's or the gateway's configuration."},
	{Busy, Retryable, ActionBackoff, OwnerServer,
		"Other work holds the target: a lock, a deadlock, or a job still running.",
		"Retry with backoff once the other work ends."},
	{SessionExpired, Retryable, ActionReconnect, OwnerServer,
		"The server no longer knows the MCP session that the client named.",
		"Start a new session and repeat the call."},
	{Timeout, Retryable, ActionVerifyThenRetry, OwnerServer,
		"No answer came in time. The work may have been done.",
		"Check whether the work was done, then retry."},
	{ConnectionLost, Retryable, ActionVerifyThenRetry, OwnerServer,
		"The connection or the process died mid-call, so the work may have been done.",
		"Reconnect, check whether the work was done, then retry."},
	{Unavailable, Retryable, ActionBackoff, OwnerServer,
		"The server could not be reached, or is turning work away.",
		"Retry with backoff, and check that the server is up."},
	{UpstreamError, Retryable, ActionVerifyThenRetry, OwnerServer,
		"Something that the server depends on failed, and no closer cause is given. The work may have been done.",
		"Check whether the work was done, then retry with backoff."},
	{InternalError, Retryable, ActionBackoff, OwnerServer,
		"The server itself failed: a crash, an unhandled exception or a plain 500.",
		"Retry with backoff, and read the server's logs if it lasts."},
	{InvalidResponse, Fatal, ActionFixServer, OwnerServer,
		"The server's answer breaks the protocol or the server's own schema.",
		"Fix the server's output or its schema."},
	{Cancelled, Benign, ActionNone, OwnerCaller,
		"The caller or the user called it off.",
		""},
	{Handshake, Benign, ActionNone, OwnerClient,
		"A refusal that is a normal step in signing in or negotiating.",
		""},
	{Unknown, DispositionUnknown, ActionInvestigate, OwnerUnknown,
		"The evidence names no cause.",
		"Read the server's logs, and add a rule if the message names a cause."},
}

var definitions = func() map[Category]*definition {
	byCategory := map[Category]*definition{OK: {category: OK, disposition: DispositionOK, meaning: "The call succeeded."}}
	for i := range taxonomy {
		byCategory[taxonomy[i].category] = &taxonomy[i]
	}
	return byCategory
}()

// Categories lists every category of failure, with Unknown last. OK is not among them.
func Categories() []Category {
	categories := make([]Category, len(taxonomy))
	for i, d := range taxonomy {
		categories[i] = d.category
	}
	return categories
}

// definition treats a name outside the taxonomy as Unknown.
func (c Category) definition() *definition {
	if d, ok := definitions[c]; ok {
		return d
	}
	return definitions[Unknown]
}

// index returns -1 for a name that is not in the taxonomy.
func (c Category) index() int {
	return slices.IndexFunc(taxonomy[:], func(d definition) bool { return d.category == c })
}

func (c Category) isLimit() bool { return c == RateLimited || c == QuotaExhausted }

// Disposition says whether a retry can help, unless a rule overrules it.
func (c Category) Disposition() Disposition { return c.definition().disposition }

// Action is the default next step. It is empty for OK.
func (c Category) Action() Action { return c.definition().action }

// Owner is who has to act, unless a rule overrules it. It is empty for OK.
func (c Category) Owner() Owner { return c.definition().owner }

// Meaning describes the category in a sentence or two.
func (c Category) Meaning() string { return c.definition().meaning }

// Advice is the default hint. It is empty where nothing needs doing.
func (c Category) Advice() string { return c.definition().advice }
