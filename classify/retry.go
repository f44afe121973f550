package classify

import (
	"bytes"
)

// stated returns the disposition that the error gives itself, if any. A wait wins over a flag.
func (f *facts) stated() Disposition {
	// No wait lets through a request that is larger than the whole allowance, although limiters state one.
	if f.signals&(signalToldToWait|signalOverAllowance) == signalToldToWait {
		return Retryable
	}
	return f.flag
}

// noteFlag records that the error calls itself retryable, or not. The innermost flag wins, and among equals a refusal.
func (f *facts) noteFlag(retryable bool, at place) {
	if f.flag != "" && (at.depth() < f.flagDepth || at.depth() == f.flagDepth && retryable) {
		return
	}
	if f.flag, f.flagDepth = Fatal, at.depth(); retryable {
		f.flag = Retryable
	}
}

// readFlag takes the value of a member or header such as "retryable".
func (f *facts) readFlag(value string, m member, at place) {
	var buffer [maxKeyBytes]byte
	switch string(appendKey(buffer[:0], value)) {
	case "true", "yes", "always", "retryable", "retriable", "transient":
		f.noteFlag(m != memberNotRetryable, at)
	case "false", "no", "never", "nonretryable", "notretryable", "permanent", "noretry", "donotretry":
		f.noteFlag(m == memberNotRetryable, at)
	case "1", "0":
		if m != memberRetry { // where it is a count
			f.noteFlag((value == "1") == (m == memberRetryable), at)
		}
	}
}

// readRetryObject takes advice such as "retry": {"allowed": true, "after_ms": 500}.
func (f *facts) readRetryObject(object int, at place) {
	for i := object + 1; i < f.nodes[object].End; i = f.nodes[i].End {
		switch key := f.nodes[i].Key; {
		case isOneOf(key, "allowed", "possible", "recommended", "safe"):
			f.readMember(i, memberRetryable, at, false)
		case memberNamed("retry"+key) == memberWaitSeconds, memberNamed("retry"+key) == memberWaitMillis:
			f.readMember(i, memberNamed("retry"+key), at, false)
		}
	}
}

// flagNamed knows a flag by how its key ends, whatever comes before: isRetryable, com.example/retriable, non_retryable.
func flagNamed(key []byte) member {
	key = bytes.TrimSuffix(bytes.TrimSuffix(key, []byte("error")), []byte("failure"))
	if string(bytes.TrimPrefix(key, []byte("is"))) == "permanent" {
		return memberNotRetryable
	}
	for _, ending := range [...]string{"retryable", "retriable", "shouldretry", "canretry", "beretried", "transient"} {
		if before, found := bytes.CutSuffix(key, []byte(ending)); found {
			if bytes.HasSuffix(before, []byte("non")) || bytes.HasSuffix(before, []byte("not")) || string(bytes.TrimPrefix(before, []byte("is"))) == "un" {
				return memberNotRetryable
			}
			return memberRetryable
		}
	}
	return memberOther
}
