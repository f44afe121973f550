package demo

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"time"
)

// A failure is what a gateway saw of a failed call.
type failure struct {
	// result is the text of a tool error, and exception that of a call that got no result.
	result, exception string
	status            int
	// took replaces the usual time to fail.
	took time.Duration
	// wait is the one that it states.
	wait time.Duration
	// passing is the chance that the same call works after that, and mendable the chance that one with other arguments does.
	passing, mendable float64
}

// A fault words one failure.
type fault func(*rand.Rand) failure

type object = map[string]any

func encode(v any) string {
	text, _ := json.Marshal(v) // Only maps of plain values come here.
	return string(text)
}

func always(f failure) fault { return func(*rand.Rand) failure { return f } }

func (f fault) passing(chance float64) fault {
	return func(r *rand.Rand) failure {
		result := f(r)
		result.passing = chance
		return result
	}
}

func (f fault) mendable(chance float64) fault {
	return func(r *rand.Rand) failure {
		result := f(r)
		result.mendable = chance
		return result
	}
}

func throttled(text string, seconds int) failure {
	return failure{result: text, wait: time.Duration(seconds) * time.Second, passing: 0.9}
}

// Filmo answers with RFC 9457 problem details.
func filmo(status int, code, title, detail string, more object) fault {
	return func(r *rand.Rand) failure {
		problem := object{
			"type": "https://docs.filmo.io/errors/" + code, "title": title, "status": status, "code": code, "detail": detail,
			"requestId": fmt.Sprintf("req_%08x", r.Uint32()),
		}
		for key, value := range more {
			problem[key] = value
		}
		return failure{result: encode(problem)}
	}
}

func filmoRateLimit(r *rand.Rand) failure {
	seconds := 8 + r.IntN(23)
	return throttled(filmo(429, "rate_limited", "Too many requests", fmt.Sprintf("This key is over its limit; try again in %d seconds", seconds), object{"retryAfter": seconds})(r).result, seconds)
}

// A new render takes a moment to be found, so this fatal error does recover.
func filmoNoRender(r *rand.Rand) failure {
	return filmo(404, "not_found", "Not found", fmt.Sprintf("There is no render with id %d", 10000+r.IntN(90000)), nil).passing(0.8)(r)
}

var (
	filmoBadAspect = filmo(400, "validation_failed", "Invalid request", "aspectRatio must be one of 16:9, 9:16, 1:1",
		object{"errors": []object{{"path": "aspectRatio", "message": "not an allowed value"}}}).mendable(0.9)
	// It comes from the video, so this retryable error never recovers.
	filmoCrash       = filmo(500, "internal_error", "Internal error", "The renderer stopped unexpectedly", nil)
	filmoBadLanguage = filmo(400, "validation_failed", "Invalid request", "language must be a BCP 47 tag",
		object{"errors": []object{{"path": "tracks.0.language", "message": "not a language tag"}}}).mendable(0.4)
	filmoNoAddon = filmo(403, "addon_required", "Add-on required", "Captions are not part of this plan", object{"requiredAddon": "captions"})
	filmoNoScope = filmo(403, "insufficient_scope", "Missing scope", "This connection may not publish", object{"requiredScope": "videos:publish"})
)

// Platica passes on its REST API's body, partly in Spanish.
func platica(code int, label string, details any) fault {
	return always(failure{result: encode(object{"code": code, "error": label, "details": details})})
}

var (
	platicaNoCredit    = platica(402, "Payment Required", "Se agotaron los créditos de este workspace")
	platicaRateLimit   = platica(429, "Too Many Requests", "Demasiadas peticiones por segundo con esta API key").passing(0.9)
	platicaBusy        = platica(409, "Conflict", "La conversación está ocupada procesando otro mensaje").passing(0.7)
	platicaNoClient    = platica(404, "Not Found", "No existe un cliente con ese id").mendable(0.5)
	platicaNoRole      = platica(403, "Forbidden", "Missing campaigns permission")
	platicaExpiredKey  = platica(401, "Unauthorized", "El token ha caducado")
	platicaBadSchedule = platica(400, "Bad Request", []object{{"path": []string{"scheduleAt"}, "message": "Cannot be combined with delay"}}).mendable(0.7)
	platicaTimeout     = always(failure{result: encode(object{"code": 504, "error": "Gateway Timeout", "details": "El agente no respondió a tiempo"}), took: 15 * time.Second, passing: 0.6})
)

// DevSpeak's tools give only the words of its API's error, without the status.
func devspeakRateLimit(r *rand.Rand) failure {
	seconds := 3 + r.IntN(10)
	return throttled(fmt.Sprintf("Rate limit hit for this key. Retry after %d seconds.", seconds), seconds)
}

func devspeakQuota(r *rand.Rand) failure {
	seconds := 300 + r.IntN(3000)
	return throttled(fmt.Sprintf("Hourly limit of the free plan reached. Retry after %d seconds.", seconds), seconds)
}

var (
	devspeakShortInput = always(failure{result: "input is too short: it must have at least 10 characters", mendable: 0.8})
	devspeakTier       = always(failure{result: "Your tier does not include this feature"})
	devspeakTimeout    = always(failure{result: "The request to the DevSpeak API timed out after 30s", took: 30 * time.Second, passing: 0.6})
	devspeakHTML       = always(failure{result: "Bad answer from the API: expected JSON, received text/html"})
)

// What gateways and plainer servers say.
var (
	oauthStart       = always(failure{status: 401, exception: "no Authorization header was sent", passing: 1})
	cancelled        = always(failure{exception: "Request cancelled by the user"})
	overloaded       = always(failure{status: 503, exception: "no healthy upstream", passing: 0.65})
	refused          = always(failure{exception: "dial tcp: connection refused", passing: 0.8})
	pageTooLarge     = always(failure{result: "The page is larger than the limit of 25000 tokens"})
	duplicateInvoice = always(failure{status: 409, result: "An invoice with this number already exists"})
	pastDueDate      = always(failure{status: 422, result: "due_date must be a date in the future"})
	bareRateLimit    = always(failure{status: 429})
	badGateway       = always(failure{status: 502})

	// The Pipeline dashboard asks for a rule for the first two, and for better telemetry for the last.
	unheardOf    = always(failure{result: "The glossary and the draft have drifted apart", passing: 0.85})
	ledgerOddity = always(failure{result: "Ledger says E-PLUM"})
	unexplained  = always(failure{})
)
