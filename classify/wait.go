package classify

import (
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A waitSource is where a wait was stated. A later one is trusted more.
type waitSource uint8

const (
	waitNone    waitSource = iota
	waitReset              // when a window resets, which many APIs say on every answer
	waitImplied            // words such as "available in 5 minutes", which may be about something else
	waitText
	waitField
	waitHeader
)

const (
	longestWait = 366 * 24 * time.Hour
	// A count of seconds or milliseconds this large is a time since 1970, not a duration.
	leastEpochSeconds = 1e9
	leastEpochMillis  = 1e12
	// clockUnit is no unit, where the words show that 13:05:22 is a duration.
	clockUnit time.Duration = -1
)

// noteWait records a wait, unless one from as good a source is known.
func (f *facts) noteWait(s string, unit time.Duration, source waitSource) {
	if s == "" || source <= f.waitSource {
		return
	}
	if seconds, ok := parseWait(s, unit, f.clock, f.units); ok && seconds <= longestWait.Seconds() {
		f.wait, f.waitSource = math.Round(max(seconds, 0)*1000)/1000, source
	} else if _, isDate := parseDate(s); isDate && f.clock().IsZero() && source >= waitText {
		f.signals |= signalWait | signalToldToWait // of a length that cannot be told
	}
}

// clock returns the time of the failure, and notes that the verdict depends on it.
func (f *facts) clock() time.Time {
	f.timed = true
	return f.now
}

// signalWaits sets the signals of the wait, once all the evidence is read.
func (f *facts) signalWaits() {
	// A struct's unset field prints as zero.
	f.signalIf(f.waitSource > waitReset && (f.wait > 0 || f.waitSource != waitField), signalWait)
	f.signalIf(f.signals&signalWait != 0 && f.waitSource >= waitText, signalToldToWait)
	isStated := f.waitSource > waitReset || f.waitSource == waitReset && f.signals&signalReset != 0
	f.signalIf(isStated && f.wait >= time.Hour.Seconds(), signalLongWait)
}

// parseWait reads the duration, date or epoch at the start of s. A bare number is in the given unit.
func parseWait(s string, unit time.Duration, now func() time.Time, units map[string]time.Duration) (seconds float64, ok bool) {
	if date, ok := parseDate(s); ok {
		return date.Sub(now()).Seconds(), !now().IsZero()
	}
	n, rest, ok := cutNumber(s)
	if !ok || strings.HasPrefix(rest, "-") && len(rest) > 3 && rest[3] == '-' {
		return 0, false
	}
	if n >= leastEpochSeconds {
		if n >= leastEpochMillis {
			n /= 1000
		}
		return n - float64(now().UnixMilli())/1000, !now().IsZero()
	}
	if strings.HasPrefix(rest, ":") {
		seconds, ok = parseClock(s)
		return seconds, ok && (seconds < time.Hour.Seconds() || unit == clockUnit) // "after 17:00:00" may be a time of day
	}
	stated := false
	for ok {
		var length time.Duration
		if length, rest = cutUnit(rest, units); length == 0 {
			break
		}
		seconds, stated = seconds+n*length.Seconds(), true
		n, rest, ok = cutNumber(strings.TrimPrefix(strings.TrimLeft(rest, " ,"), "and "))
	}
	if stated {
		return seconds, true
	}
	return n * unit.Seconds(), unit > 0
}

func cutNumber(s string) (n float64, rest string, ok bool) {
	end := len(s) - len(strings.TrimLeft(s, "0123456789.,"))
	digits := strings.TrimRight(s[:end], ".,")
	if digits == "" {
		return 0, s, false
	}
	rest = s[len(digits):]
	if comma := strings.LastIndexByte(digits, ','); comma == len(digits)-4 {
		digits = strings.ReplaceAll(digits, ",", "")
	}
	n, err := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	return n, rest, err == nil
}

// cutUnit reads the longest name of a unit of time that s starts with.
func cutUnit(s string, units map[string]time.Duration) (time.Duration, string) {
	const longestName = len("millisecondes")
	s = strings.TrimPrefix(strings.TrimLeft(s, " "), "more ")
	name := strings.ToLower(s[:min(len(s), longestName+1)])
	for end := min(len(name), len(s), longestName); end > 0; end-- {
		insideWord := end < len(name) && isLetter(name[end-1]) && isLetter(name[end])
		if !insideWord && units[name[:end]] != 0 {
			return units[name[:end]], s[end:]
		}
	}
	return 0, s
}

// parseClock reads .NET's way of writing a duration, 00:01:30.
func parseClock(s string) (seconds float64, ok bool) {
	clock, err := time.Parse(time.TimeOnly, s[:min(len(s), len(time.TimeOnly))])
	return float64(clock.Hour()*3600 + clock.Minute()*60 + clock.Second()), err == nil
}

func parseDate(s string) (time.Time, bool) {
	if len(s) >= len(http.TimeFormat) && s[3] == ',' {
		date, err := time.Parse(http.TimeFormat, s[:len(http.TimeFormat)])
		return date, err == nil
	}
	if len(s) < len(time.DateTime) || s[4] != '-' {
		return time.Time{}, false
	}
	// A time with no zone could be hours off, so it gives no wait.
	stamp := strings.Replace(s[:10]+"T"+s[11:min(len(s), 40)], " UTC", "Z", 1)
	stamp = stamp[:len(stamp)-len(strings.TrimLeft(stamp, "0123456789-+:.TZ"))]
	date, err := time.Parse(time.RFC3339, strings.TrimRight(stamp, ".:"))
	return date, err == nil
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
