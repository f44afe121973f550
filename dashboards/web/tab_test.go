package web_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

// chromium starts a browser that can reach nothing but loopback.
func chromium(t *testing.T) *rod.Browser {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	stacktest.Must(t, err)
	l := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).Set("disable-gpu").Set("disable-component-update").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	address, err := l.Launch()
	stacktest.Must(t, err)
	t.Cleanup(func() {
		l.Kill()
		l.Cleanup()
	})
	browser := rod.New().ControlURL(address).NoDefaultDevice()
	stacktest.Must(t, browser.Connect())
	return browser
}

// Widths in pixels.
const desktop, phone, paper = 1360, 375, 700

// A tab fails its test for anything that reaches the console: a script's error, or what the page's policy blocks.
type tab struct {
	*rod.Page
	t *testing.T
}

func openTab(t *testing.T, browser *rod.Browser, width int, address string) tab {
	t.Helper()
	page, err := browser.Page(proto.TargetCreateTarget{})
	stacktest.Must(t, err)
	watched, stop := page.WithCancel()
	watch := watched.EachEvent(func(e *proto.RuntimeExceptionThrown) {
		t.Errorf("the script failed: %+v", e.ExceptionDetails.Exception)
	}, func(e *proto.LogEntryAdded) {
		if e.Entry.Level == proto.LogLogEntryLevelError && e.Entry.Source != proto.LogLogEntrySourceNetwork {
			t.Errorf("the console says: %s", e.Entry.Text)
		}
	})
	done := make(chan struct{})
	go func() {
		defer close(done)
		watch()
	}()
	t.Cleanup(func() {
		stop()
		<-done
		_ = page.Close()
	})
	stacktest.Must(t, page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: 800, DeviceScaleFactor: 1}))
	b := tab{page, t}
	if address != "" {
		b.open(address)
	}
	return b
}

func (b tab) open(address string) {
	b.t.Helper()
	b.leave(func() { stacktest.Must(b.t, b.Navigate(address)) })
}

// eval returns the value of an expression as text. In it, $ finds an element.
func (b tab) eval(expression string) (string, error) {
	result, err := b.Timeout(time.Minute).Eval(`async () => { const $ = (s) => document.querySelector(s); return String(await (` + expression + `)) }`)
	if err != nil {
		return "", err
	}
	return result.Value.Str(), nil
}

func (b tab) do(expression string) string {
	b.t.Helper()
	value, err := b.eval(expression)
	stacktest.Must(b.t, err)
	return value
}

// await waits until an expression's value holds some text.
func (b tab) await(expression, want string) {
	b.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		got, err := b.eval(expression)
		if strings.Contains(got, want) {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s is %.500q (%v), want %q", expression, got, err, want)
		}
	}
}

func (b tab) is(expression, want string) {
	b.t.Helper()
	if got := b.do(expression); got != want {
		b.t.Errorf("%s is %.500q, want %q", expression, got, want)
	}
}

func (b tab) shows(selector, want string) {
	b.t.Helper()
	b.await(`$("`+selector+`").innerText.replace(/\s+/g, " ")`, want)
}

// leave does something that loads another page, and waits for that.
func (b tab) leave(act func()) {
	b.t.Helper()
	b.do(`window.left = true, addEventListener("pagehide", () => delete window.left)`)
	act()
	b.await(`!window.left && document.readyState`, "complete")
}

func (b tab) press(keys ...input.Key) {
	b.t.Helper()
	stacktest.Must(b.t, b.Keyboard.Type(keys...))
}

func (b tab) write(text string) {
	b.t.Helper()
	stacktest.Must(b.t, b.InsertText(text))
}

// tabTo reaches an element with the Tab key alone.
func (b tab) tabTo(selector string) {
	b.t.Helper()
	for range 200 {
		if b.press(input.Tab); b.do(`document.activeElement.matches("`+selector+`")`) == "true" {
			return
		}
	}
	b.t.Fatalf("the keyboard cannot reach %s", selector)
}

// click uses the mouse, and so fails for what is covered or hidden.
func (b tab) click(selector string) {
	b.t.Helper()
	element, err := b.Timeout(time.Minute).Element(selector)
	stacktest.Must(b.t, err)
	stacktest.Must(b.t, element.Click(proto.InputMouseButtonLeft, 1))
}

func (b tab) follow(selector string) {
	b.t.Helper()
	b.leave(func() { b.click(selector) })
}

// refresh does what a page does every ten seconds, and when its tab comes back into view.
func (b tab) refresh() {
	b.t.Helper()
	b.do(`document.dispatchEvent(new Event("visibilitychange"))`)
}
