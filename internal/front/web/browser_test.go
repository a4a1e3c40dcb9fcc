package web_test

// The tests of this package use the pages as a person would, with real clicks and keys in headless Chromium.
// They wait for what they expect to see, and never for a length of time.

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/latch/latch/examples"
	"github.com/latch/latch/internal/testkit"
)

// chromium is the one browser that all tests share. The first test that needs it starts it.
var chromium struct {
	ctx  context.Context
	stop context.CancelFunc
}

func TestMain(m *testing.M) {
	m.Run()
	if chromium.ctx != nil {
		chromedp.Cancel(chromium.ctx)
		chromium.stop()
	}
}

// patience is how long a test waits before it gives up. It is far more than a loaded machine needs.
const patience = 45 * time.Second

// A tab is a page that a test looks at.
type tab struct {
	testing.TB
	ctx context.Context
}

func startChromium(t testing.TB) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testkit.Program(t, "chromium")), chromedp.WSURLReadTimeout(patience), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium refuses to run as root otherwise
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	chromium.ctx, _ = chromedp.NewContext(allocator)
	chromium.stop = stop
	tab{t, chromium.ctx}.do()
}

// newTab opens an empty tab. An exception that its scripts do not catch fails the test.
func newTab(t testing.TB) tab {
	t.Helper()
	if chromium.ctx == nil {
		startChromium(t)
	}
	ctx, stop := chromedp.NewContext(chromium.ctx)
	b := tab{t, ctx}
	b.resize(1400, 850)
	thrown := make(chan string, 1)
	t.Cleanup(func() {
		stop()
		if len(thrown) > 0 {
			t.Errorf("the page has thrown: %s", <-thrown)
		}
	})
	err := chromedp.Listen(ctx, func(event any) {
		if e, ok := event.(*runtime.EventExceptionThrown); ok && len(thrown) == 0 {
			details, _ := json.Marshal(e.ExceptionDetails.Exception)
			thrown <- string(details)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	// Without animations, a shape is where it will stay as soon as it is there.
	still := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}}
	if _, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, still); err != nil {
		t.Fatal(err)
	}
	return b
}

// run runs a subtest in the same tab, since a new one is costly.
func (b tab) run(title string, test func(tab)) {
	b.TB.(*testing.T).Run(title, func(t *testing.T) { test(tab{t, b.ctx}) })
}

func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

func (b tab) resize(width, height int64) { b.do(chromedp.EmulateViewport(width, height)) }
func (b tab) press(keys string)          { b.do(chromedp.KeyEvent(keys)) }

// visit opens an address. If only its fragment is new, the page learns of that a moment later, and would undo a key pressed before.
func (b tab) visit(url string) {
	b.Helper()
	b.do(chromedp.Navigate(url))
	b.awaitFrame()
}

// shortcut presses a key that moves the focus to a field. Unlike a keyboard, press would then also type it there.
func (b tab) shortcut(key string) {
	b.Helper()
	down := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeRawKeyDown, Key: key}
	if _, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, down); err != nil {
		b.Fatal(err)
	}
}

// eval returns the value of some JavaScript, as text.
func (b tab) eval(js string) string {
	b.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+js+")"))
	if err != nil {
		b.Fatalf("%s: %v", js, err)
	}
	return result
}

// await waits until some JavaScript has a value that counts as true, and returns that as text.
func (b tab) await(js string) string {
	b.Helper()
	result, err := poll(func() (string, error) {
		return chromedp.Run(b.ctx, chromedp.Evaluate[string]("String(("+js+") || '')"))
	})
	if result == "" {
		b.Fatalf("never true: %s (%v)\nThe page says:\n%.500s", js, err, b.eval("document.body.innerText"))
	}
	return result
}

// poll asks until the answer is not empty, or its patience ends. An error may only mean that a page is still loading.
func poll(ask func() (string, error)) (answer string, err error) {
	end := time.Now().Add(patience)
	for pause := time.Millisecond; time.Now().Before(end); pause = min(2*pause, 40*time.Millisecond) {
		answer, err = ask()
		if answer != "" {
			break
		}
		time.Sleep(pause)
	}
	return answer, err
}

// find returns JavaScript for the first element that fits a selector, holds a text, and is not hidden.
func find(selector, text string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].find(e => e.textContent.includes(%q) && e.checkVisibility())", selector, text)
}

// sees waits until each selector finds an element that holds the text after it.
func (b tab) sees(pairs ...string) {
	b.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		b.await(find(pair[0], pair[1]))
	}
}

// middleOf returns JavaScript for the middle of an element, as JSON, once a click there would reach it or the shape that it labels.
func middleOf(element string) string {
	return `(e => {
		if (!e) return "";
		if (!e.closest("#board")) e.scrollIntoView({ block: "nearest" });
		const box = e.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
		const hit = document.elementFromPoint(x, y);
		return (e.contains(hit) || e.closest("#board") && hit?.closest(".offered")) && JSON.stringify([x, y]);
	})(` + element + ")"
}

// awaitFrame waits until the page has been drawn again. A pane that has just been shown scrolls to its place only then.
func (b tab) awaitFrame() {
	b.Helper()
	b.eval("(window.isDrawn = false, requestAnimationFrame(() => setTimeout(() => window.isDrawn = true)))")
	b.await("window.isDrawn !== false") // a page that has loaded since has no such value
}

func (b tab) middle(selector, text string) (x, y float64) {
	b.Helper()
	b.awaitFrame()
	var at [2]float64
	if err := json.Unmarshal([]byte(b.await(middleOf(find(selector, text)))), &at); err != nil {
		b.Fatal(err)
	}
	return at[0], at[1]
}

// click waits for an element, and clicks it with the mouse.
func (b tab) click(selector, text string) {
	b.Helper()
	b.do(chromedp.MouseClickXY(b.middle(selector, text)))
}

// choose picks an option of a select, and leaves the focus there.
func (b tab) choose(selector, text string) {
	b.Helper()
	b.await(fmt.Sprintf(`(s => {
		const option = [...s.options].find(o => o.text === %q);
		if (!option) return false;
		s.focus();
		option.selected = true;
		return s.dispatchEvent(new Event("change"));
	})(document.querySelector(%q))`, text, selector))
}

func example(t testing.TB, path string) string {
	text, err := examples.FS.ReadFile(path + ".latch")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// awkward is a level whose every name looks like markup.
const awkward = `room "</script><b>": "<i>Ключ&amp;" # <!-- %s 🗝
room "<img src=x>"
door "</script><b>" -> "<img src=x>" if has "<i>Ключ&amp;" else "<u>no</u>"
goal at "<img src=x>" and has "<i>Ключ&amp;"
scenario "<u>" { go "<img src=x>"; take "<i>Ключ&amp;" }
scenario "</select>" { }
`

// hasNoMarkup checks that none of the awkward names has become an element.
func (b tab) hasNoMarkup() {
	b.Helper()
	if found := b.eval(`document.querySelector("b, i, u, img[src=x]")?.outerHTML ?? ""`); found != "" {
		b.Errorf("a name has become %s", found)
	}
}
