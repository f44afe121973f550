package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/server"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
)

// A visit is a browser at a world, by way of a proxy that can be cut off.
type visit struct {
	world
	browser *rod.Browser
	base    string
	cutOff  *atomic.Bool
}

func (v visit) open(t *testing.T, width int, path string) tab {
	t.Helper()
	return openTab(t, v.browser, width, v.base+path)
}

func TestInABrowser(t *testing.T) {
	t.Parallel()
	v := visit{browser: chromium(t), cutOff: new(atomic.Bool)}
	v.world = newWorld(t, func(o *server.Options) { o.WriteToken = writeToken })
	target, err := url.Parse(v.UIURL)
	stacktest.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {} // A tab may close in the middle of a request.
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if v.cutOff.Load() {
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	v.base = front.URL

	t.Run("a refresh keeps what the viewer was doing", v.refreshing)
	t.Run("a page says how old it is", v.ageing)
	t.Run("menus", v.menus)
	t.Run("times", v.times)
	t.Run("from a request id to a correction, by keyboard", v.correcting)
	t.Run("a model's answers", v.reviewing)
	t.Run("every page fits a phone", v.onAPhone)
	t.Run("a printed report has all its columns", v.printing)
}

func (v visit) refreshing(t *testing.T) {
	b := v.open(t, phone, "/problems")
	b.click("#until")
	b.write("10:3")
	b.do(`$("#problems .scroll").scrollLeft = 120`)
	v.send(`"server":"mail","http_status":503`)
	b.refresh()
	b.shows("#problems", "mail")
	b.is(`[document.activeElement.id, $("#until").value, $("#problems .scroll").scrollLeft]`, "until,10:3,120")

	// The new problem hits more people, and so takes the first row.
	b.tabTo("#problems td a")
	focused := b.do(`document.activeElement.href`)
	v.send(`"server":"pay","user":"a","http_status":402`, `"server":"pay","user":"b","http_status":402`, `"server":"pay","user":"c","http_status":402`)
	b.refresh()
	b.shows("#problems td", "pay")
	b.is(`document.activeElement.href`, focused)
}

func (v visit) ageing(t *testing.T) {
	b := v.open(t, desktop, "/problems")
	b.shows("#age", "Updated")
	b.do(`getSelection().selectAllChildren($("#problems td"))`)
	b.shows("#stale", "Refreshing waits while text is selected. This page is ")
	b.do(`getSelection().empty()`)
	v.cutOff.Store(true)
	b.refresh()
	b.shows("#stale", "Faultline is not answering. This page is ")
	b.is(`$("#stale").checkVisibility()`, "true")
	v.cutOff.Store(false)
	b.refresh()
	b.await(`$("#stale").hidden`, "true")
}

func (v visit) menus(t *testing.T) {
	b := v.open(t, desktop, "/problems")
	b.tabTo("#filter-server")
	b.press(input.ArrowDown, input.ArrowDown)
	b.is(`[location.search, $("#filter-server").value]`, ",files")
	b.press(input.Escape)
	b.is(`$("#filter-server").value`, "")
	b.leave(func() { b.press(input.ArrowDown, input.ArrowDown, input.Enter) })
	b.is(`[location.search, document.activeElement.id]`, "?server=files&since=1h,filter-server")

	// This is all that a page sees of a choice in an open menu.
	b.leave(func() {
		b.do(`$("#filter-server").value = "crm", $("#filter-server").dispatchEvent(new Event("change", {bubbles: true}))`)
	})
	b.is(`location.search`, "?server=crm&since=1h")
	b.leave(func() { b.do(`history.back()`) })
	b.await(`[location.search, $("#filter-server").value]`, "?server=files&since=1h,files")

	b.open(v.base + "/d/faultline-causes?problem=" + v.latest("timed").Problem)
	b.follow("#clients td a[href*='client=batch']")
	b.is(`$("#filter-client").value`, "batch")
	b.shows("#failures", "Filters apply")
	b.shows(".chip", "Problem: ")
	b.follow(".chip")
	b.shows("#failures", "E-PLUM")
}

func (v visit) times(t *testing.T) {
	b := v.open(t, desktop, "/problems/"+v.latest("timed").Problem+"?since=1h")
	enter := func(field, text string) {
		b.do(`$("` + field + `").select(), $("` + field + `").focus()`)
		b.write(text)
		b.leave(func() { b.press(input.Enter) })
	}
	start, _, _ := strings.Cut(b.do(`$("#range").innerText`), " to ")
	enter("#since", start)
	b.shows("#range", start)
	enter("#until", "now")
	b.is(`["live" in document.body.dataset, $(".mistake")]`, "true,")
	enter("#since", "yesterdy")
	b.shows("#since-mistake", `"yesterdy" is neither`)
	b.is(`$("#since").value`, "yesterdy")
	b.shows("#totals", "Failures 4")
	b.follow("#trend .periods > :last-child a")
	b.is(`["live" in document.body.dataset, location.search.includes("until")]`, "true,false")
}

func (v visit) correcting(t *testing.T) {
	b := v.open(t, desktop, "/corrections")
	b.tabTo("#find input")
	b.write(requestID)
	b.leave(func() { b.press(input.Enter) })
	b.tabTo("#failures .what a")
	b.leave(func() { b.press(input.Enter) })

	stacktest.Must(t, proto.BrowserGrantPermissions{Permissions: []proto.BrowserPermissionType{
		proto.BrowserPermissionTypeClipboardReadWrite, proto.BrowserPermissionTypeClipboardSanitizedWrite,
	}}.Call(v.browser))
	b.tabTo("[aria-label='Copy Trace id']")
	b.press(input.Enter)
	b.await(`navigator.clipboard.readText()`, traceID)

	b.tabTo("#title a")
	b.leave(func() { b.press(input.Enter) })
	b.tabTo("#correct summary")
	b.press(input.Enter)
	b.tabTo("[name=author]")
	b.write("Ann")
	b.press(input.Enter)
	b.await(`$("#token").open`, "true")
	b.write("mistyped")
	b.press(input.Enter)
	b.shows("#token", "That is not the write token")
	b.write(writeToken)
	b.press(input.Enter)
	b.shows("#correction", "the correction changes nothing")

	b.do(`$("#correct summary").focus()`)
	b.tabTo("[name=category]")
	b.press(input.KeyB, input.KeyU)
	b.tabTo("#correction button")
	b.press(input.Enter)
	b.await(`$("#token").open || $("#said").innerText`, "Saved")
	b.shows(".saying", "Ann set busy")
	b.shows(".verdict", "busy sure")

	b.open(v.base + "/corrections")
	b.shows("#persons", "Ann set busy")
	b.tabTo("#persons button")
	b.press(input.Enter)
	b.shows("#persons", "Nobody has corrected")
	b.shows("#history", "Ann undid the correction")
}

func (v visit) reviewing(t *testing.T) {
	v.review("E-PLUM", classify.Conflict)
	v.review("zorp", classify.Cancelled)
	b := v.open(t, phone, "/review")
	b.shows("#review li", "The language model tiny-model answered conflict Its reason: "+hostile)
	b.shows("#review li + li", "This answer has no effect")
	b.do(`sessionStorage.setItem("token", "` + writeToken + `")`)
	b.click("#review .buttons button")
	b.shows("#said", "Saved")

	b.open(v.base + "/corrections")
	b.shows("#persons", "set conflict Note: Accepted from tiny-model")
	b.shows("#models", "A person's correction outranks it")
	b.do(`window.confirm = () => true`)
	b.click("#undo-reviews button")
	b.await(`$("#models")`, "null")
	b.shows("#persons", "conflict")
}

func (v visit) onAPhone(t *testing.T) {
	b, long := openTab(t, v.browser, phone, ""), v.latest("zorp")
	for _, path := range []string{"/", "/failures", "/failures/" + long.ID, "/problems/" + long.Problem + "#correction", "/review", "/corrections", "/alerts"} {
		b.open(v.base + path)
		b.is(`[location.pathname, document.documentElement.scrollWidth <= innerWidth, $(".failed"), $("marquee")]`, strings.TrimSuffix(path, "#correction")+",true,,")
	}
}

func (v visit) printing(t *testing.T) {
	var report strings.Builder
	stacktest.Must(t, v.Report(url.Values{"by": {"tool"}}).Write(&report, "html"))
	b := openTab(t, v.browser, paper, "")
	stacktest.Must(t, proto.EmulationSetEmulatedMedia{Media: "print"}.Call(b))
	stacktest.Must(t, b.SetDocumentContent(report.String()))
	b.is(`$("table") && [...document.querySelectorAll("th, td")].filter((cell) => cell.getBoundingClientRect().right > innerWidth).length`, "0")
	b.is(`[$(".bars path").getBoundingClientRect().height > 0, document.scripts.length]`, "true,0")
}
