package server

import "testing"

func TestWritingIsOpenOnlyOnLoopbackWithoutTokens(t *testing.T) {
	f := func(o Options, want bool) {
		t.Helper()
		if got := o.writingIsOpen(); got != want {
			t.Errorf("%+v: got %v", o, got)
		}
	}
	f(Options{UIAddr: "127.0.0.1:4380"}, true)
	f(Options{UIAddr: ":4380", AllowAnonymous: true}, false)
	f(Options{UIAddr: "127.0.0.1:4380", ReadToken: "r"}, false)
	f(Options{UIAddr: "127.0.0.1:4380", WriteToken: "w"}, false)
}
