package sink

import (
	"fmt"
	"strings"
	"testing"
)

func TestVersionsAreRefusedWarnedOfOrTaken(t *testing.T) {
	f := func(v version, want string) {
		t.Helper()
		warning, err := judgeVersion(v)
		if got := fmt.Sprintf("%q %v", warning, err); !strings.Contains(got, want) {
			t.Errorf("%v: got %s, want %s", v, got, want)
		}
	}
	f(version{25, 12}, `"" this is ClickHouse 25.12, and Faultline needs 26.3 or later`)
	f(version{26, 3}, `far slower" <nil>`)
	f(version{26, 7}, `"" <nil>`)
	f(version{27, 1}, `"" <nil>`)
}
