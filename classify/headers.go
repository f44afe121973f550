package classify

import (
	"net/http"
	"strings"
	"time"
)

// A header is what the classifier learns from an HTTP header.
type header uint8

const (
	headerIgnored header = iota
	headerDate
	headerRetryAfter
	headerRetryAfterMillis
	headerReset
	headerRemaining
	headerRateLimit
	headerChallenge
	headerErrorCode
	headerRequestID
	headerReplayed
	headerShouldRetry
	// Of the rest, only the presence counts.
	headerIdempotencyKey
	headerAuthorization
	headerSession
	headerPaymentAsked
	headerPaymentOffered
	headerCount
)

// present stands in for a value that must not be kept.
const present = "present"

func headerNamed(name string) header {
	name = strings.TrimPrefix(strings.ToLower(name), "x-")
	if strings.HasSuffix(name, "-ratelimit-reset") { // after a vendor's name
		return headerReset
	}
	if memberNamed(name) == memberRetryable {
		return headerShouldRetry
	}
	switch name {
	case "date":
		return headerDate
	case "retry-after", "ratelimit-reset-after":
		return headerRetryAfter
	case "retry-after-ms", "ms-retry-after-ms":
		return headerRetryAfterMillis
	case "ratelimit-reset", "rate-limit-reset", "ratelimit-reset-requests", "anthropic-ratelimit-requests-reset":
		return headerReset
	case "ratelimit-remaining", "rate-limit-remaining":
		return headerRemaining
	case "ratelimit":
		return headerRateLimit
	case "www-authenticate":
		return headerChallenge
	case "amzn-errortype", "ms-error-code":
		return headerErrorCode
	case "request-id", "amzn-requestid", "github-request-id":
		return headerRequestID
	case "idempotent-replayed", "idempotency-replayed":
		return headerReplayed
	case "idempotency-key":
		return headerIdempotencyKey
	case "authorization", "api-key":
		return headerAuthorization
	case "mcp-session-id":
		return headerSession
	case "payment-required":
		return headerPaymentAsked
	case "payment", "payment-signature":
		return headerPaymentOffered
	}
	return headerIgnored
}

func (h header) essential(value string) string {
	if value = strings.TrimSpace(value); h >= headerIdempotencyKey && value != "" {
		return present
	}
	return strings.TrimSpace(head(value, maxValueBytes))
}

func essentialHeaders(headers map[string]string) map[string]string {
	var kept map[string]string
	for name, value := range headers {
		if h := headerNamed(name); h != headerIgnored {
			if kept == nil {
				kept = map[string]string{}
			}
			kept[name] = h.essential(value)
		}
	}
	return kept
}

func (f *facts) readHeaders(headers map[string]string) {
	var values [headerCount]string
	for name, value := range headers {
		if h := headerNamed(name); h != headerIgnored {
			values[h] = max(values[h], h.essential(value)) // any choice that does not depend on map order
		}
	}
	// The server's own clock is the one that its dates were written by.
	if date, err := http.ParseTime(values[headerDate]); err == nil {
		f.now = date
	}
	f.noteWait(values[headerRetryAfterMillis], time.Millisecond, waitHeader)
	f.noteWait(values[headerRetryAfter], time.Second, waitHeader)
	f.noteWait(values[headerReset], time.Second, waitReset)
	f.noteWait(parameter(values[headerRateLimit], "reset")+parameter(values[headerRateLimit], "t"), time.Second, waitReset)
	f.readFlag(values[headerShouldRetry], memberRetryable, place{})
	f.details.RequestID = values[headerRequestID]
	f.details.IdempotentReplay = values[headerReplayed] == "true"
	f.signalIf(values[headerRemaining] == "0", signalNoneRemaining)
	f.signalIf(values[headerIdempotencyKey] != "", signalIdempotent)
	f.signalIf(values[headerAuthorization] != "", signalCredentialSent)
	f.signalIf(values[headerSession] != "", signalInSession)
	f.signalIf(values[headerPaymentAsked] != "", signalPaymentAsked)
	f.signalIf(values[headerPaymentOffered] != "", signalPaymentOffered)
	code, _, _ := strings.Cut(values[headerErrorCode], ":")
	f.add(roleCode, code, place{})
	if challenge := values[headerChallenge]; challenge != "" {
		f.signals |= signalChallenge
		f.add(roleCode, parameter(challenge, "error"), place{})
		f.add(roleMessage, parameter(challenge, "error_description"), place{})
		f.details.RequiredScope = parameter(challenge, "scope")
	}
}

// parameter returns the value of name=value or name="value" in a header.
func parameter(header, name string) string {
	for {
		before, after, found := strings.Cut(header, name+"=")
		if !found {
			return ""
		}
		if header = after; before != "" && !strings.ContainsAny(before[len(before)-1:], " ,;") {
			continue
		}
		if quoted, ok := strings.CutPrefix(after, `"`); ok {
			value, _, _ := strings.Cut(quoted, `"`)
			return value
		}
		return after[:strings.IndexAny(after+" ", " ,;")]
	}
}
