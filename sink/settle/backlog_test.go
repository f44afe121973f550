package settle

import (
	"testing"
	"time"
)

func TestABurstOutlastsAShortGap(t *testing.T) {
	var b burst
	start := time.Now()
	f := func(after time.Duration, large, want bool) {
		t.Helper()
		if b.note(large, start.Add(after)); b.lasts(start.Add(after)) != want {
			t.Errorf("after %v, it is %t that the burst lasts", after, !want)
		}
	}
	f(0, false, false)
	f(time.Second, true, true)
	f(time.Minute, false, true)
	f(time.Minute+time.Second, false, true)
	f(time.Minute+burstGap, false, false)
}
