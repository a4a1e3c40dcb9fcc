package replay_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/latch/latch/examples"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/clitest"
)

type browser struct {
	*testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testkit.Program(t, "chromium")), chromedp.NoSandbox, chromedp.WSURLReadTimeout(time.Minute))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(func() { chromedp.Cancel(ctx); stop() })
	return browser{t, ctx}
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

// open makes the replay of a script, and opens it.
func (b browser) open(script string, flags ...string) {
	b.Helper()
	page := filepath.Join(b.TempDir(), "replay.html")
	if got := clitest.Run(script, append([]string{"run", "--quiet", "--html", page, "-"}, flags...)...); got.Code > 1 {
		b.Fatal(got.Stderr)
	}
	b.do(chromedp.Navigate("file://" + filepath.ToSlash(page)))
}

func (b browser) eval(js string) string {
	b.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+js+")"))
	if err != nil {
		b.Fatal(err)
	}
	return result
}

func (b browser) scrub(to int) {
	b.eval(fmt.Sprintf(`(s => { s.value = %d; s.dispatchEvent(new Event("input")) })(document.getElementById("scrub"))`, to))
}

// shows checks that each element, given by its selector, holds the text after it.
func (b browser) shows(pairs ...string) {
	b.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got := b.eval(fmt.Sprintf("document.querySelector(%q)?.textContent", pair[0])); !strings.Contains(got, pair[1]) {
			b.Errorf("%s shows %q, want %q", pair[0], got, pair[1])
		}
	}
}

func (b browser) picture() string { return b.eval(`document.getElementById("picture").innerHTML`) }

func example(t *testing.T, path string) string {
	text, err := examples.FS.ReadFile(path + ".latch")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestReplays(t *testing.T) {
	shared := newBrowser(t)
	run := func(title string, test func(browser)) {
		t.Run(title, func(t *testing.T) { test(browser{t, shared.ctx}) })
	}
	for path, c := range map[string]struct {
		step             int
		command, picture string
	}{
		"adventure/second-key":   {5, "combine C + X", "bag 1/10"},
		"pursuit/first-chase":    {6, "turn", "Sherlock"},
		"fungorium/four-players": {100, "end", "Inkcap"},
		"stonecutter/wish":       {1, "wish", `puts "rint;Z;uts`},
	} {
		run(path, func(b browser) {
			if strings.HasPrefix(path, "stonecutter") {
				testkit.Program(b, "perl")
				testkit.Program(b, "ruby")
			}
			b.open(example(b.T, path), "--allow-exec")
			first := b.picture()
			b.scrub(c.step)
			b.shows("#command", c.command, "#picture", c.picture, "#verdict", "passed")
			if b.picture() == first {
				b.Error("the picture has not changed")
			}
			if b.scrub(0); b.picture() != first {
				b.Error("scrubbing back shows another picture")
			}
		})
	}
	run("marks and keys", func(b browser) {
		b.open("room 0: B J\ngo 1\ntake B\nexpect won\ngo 1")
		b.do(chromedp.KeyEvent(kb.ArrowRight))
		b.shows("#badge", "refused", "#said", "needs key B", "#lines .current", "go 1")
		b.do(chromedp.KeyEvent("n"))
		b.shows("#badge", "failed expectation", "#count", "3 / 4")
		b.do(chromedp.KeyEvent(kb.End))
		b.shows("#badge", "no win is left")
		b.do(chromedp.KeyEvent(" "), chromedp.Poll[chromedp.Void](`document.getElementById("count").textContent === "1 / 4"`, chromedp.WithPollingMutation()))
		if marks := b.eval(`[...document.querySelectorAll("#marks i")].map(i => i.className)`); marks != "refused,failed,fatal" {
			b.Errorf("the timeline has the marks %s", marks)
		}
	})
	run("text stays text", func(b browser) {
		b.open(`room "</script><b>": "<i>Ключ&amp;" # DATA TITLE <!--` + "\ngoal has \"<i>Ключ&amp;\"\nscenario \"<u>\" { take \"<i>Ключ&amp;\" }")
		b.scrub(1)
		b.shows("#picture", "</script><b>", "#picture", "<i>Ключ&amp;", "#lines", "DATA TITLE <!--", "#scenario", "<u>", "#status", "won")
	})
	run("100,000 steps", func(b browser) {
		b.open("room 0: A\n" + strings.Repeat("take A\ndrop A\n", 50_000))
		b.scrub(99_999)
		b.shows("#badge", "step 99999", "#lines .current", "take A")
	})
}
