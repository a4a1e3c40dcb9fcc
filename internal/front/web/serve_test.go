package web_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/latch/latch/internal/front/web/live"
	"github.com/latch/latch/internal/front/web/serve"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/clitest"
	"github.com/latch/latch/interp"
)

// vault is a safe level. With [oneWay] in place of its last door it has a trap.
const (
	vault = `room hall: key
room vault
room cellar
door hall <-> vault if has key
goal at vault
` + twoWays + "\n"
	twoWays = "door hall <-> cellar"
	oneWay  = "door hall -> cellar"
)

// A served is a script that a test edits, and the address at which it is served.
type served struct {
	testing.TB
	path, url string
	stop      context.CancelFunc
}

func startServer(t testing.TB, script string) served {
	s := served{TB: t, path: filepath.Join(t.TempDir(), "level.latch")}
	s.save(script)
	server, err := serve.Listen(s.path, 0, live.Options{Config: interp.Config{Timeout: patience}})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- server.Serve(ctx) }()
	t.Cleanup(func() {
		stop()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	})
	s.url, s.stop = server.URL(), stop
	return s
}

// save replaces the file, as most editors do.
func (s served) save(script string) {
	if err := os.WriteFile(s.path+".new", []byte(script), 0o666); err != nil {
		s.Fatal(err)
	}
	if err := os.Rename(s.path+".new", s.path); err != nil {
		s.Fatal(err)
	}
}

// winVault plays the vault to its win, by clicks on an item and a door.
func (b tab) winVault() {
	b.Helper()
	b.click("#board .warn.offered", "key")
	b.sees("#command", "take key", "#trays .chip", "key")
	b.click("#board .good.offered", "key")
	b.sees("#command", "go vault", "#result", "won after 2 steps")
}

// verdicts is JavaScript for the text of all that judges the script, as far as it is in view.
const verdicts = `[...document.querySelectorAll("#verdict:not(.muted), #result, #badge, #diagnosis *, #marks *, #hint *, #proofs h3")]
	.filter(e => e.checkVisibility()).map(e => e.textContent || e.title).join()`

func (b tab) hasNoVerdict() {
	b.Helper()
	if shown := b.eval(verdicts); shown != "" {
		b.Errorf("the page still says: %s", shown)
	}
}

func TestServe(t *testing.T) {
	b := newTab(t)
	b.run("play, edit, and see the proofs follow", func(b tab) {
		s := startServer(b, vault)
		b.visit(s.url)
		b.sees("#verdict", "A win is 2 steps away", "#traps", "None", "#needs .chip", "key")
		b.click("#board .bad.offered", "key")
		b.sees("#badge", "Step 1, refused")
		b.press(kb.ArrowLeft)
		b.winVault()
		b.sees("#verdict", "Won")

		s.save(strings.Replace(vault, twoWays, oneWay, 1))
		b.sees("#traps .trap", "go cellar", "#repairs .patch", "cellar", "#command", "go vault")
		b.click("#traps .trap", "go cellar")
		b.sees("#badge", "fatal", "#verdict", "No win is left", "#diagnosis", "No win is left after go cellar")

		s.save("room hall\ndoor hall -> celler\n")
		b.sees("#notice", "celler", "#board", "vault")
		b.hasNoVerdict()
		s.save(strings.Replace(vault, twoWays, twoWays+" if has key", 1))
		b.sees("#change", "Step 1 now goes differently", "#badge", "refused", "#verdict", "A win is 2 steps away")
		b.await(`document.getElementById("notice").hidden`)

		b.click("#view-chart", "")
		b.sees("#board", "stage 2", "#legend", "a needed item")
	})
	b.run("a save leaves the script where it was scrolled to", func(b tab) {
		script := vault + strings.Repeat("# "+strings.Repeat("a remark that wraps ", 10)+"\n", 400)
		s := startServer(b, script)
		b.visit(s.url)
		const place = `Math.round(document.querySelector(".line[data-number='300']").getBoundingClientRect().top)`
		b.sees("#traps", "None")
		b.eval(`document.querySelector(".line[data-number='300']").scrollIntoView()`)
		b.await(`document.querySelector(".line[data-number='300']").checkVisibility({contentVisibilityAuto: true})`)
		before := b.eval(place)
		s.save(strings.Replace(script, twoWays, oneWay, 1))
		b.sees("#traps .trap", "go cellar")
		b.await(place + " === " + before)
	})
	b.run("branch off a scenario, and save the play", func(b tab) {
		b.visit(startServer(b, example(b, "adventure/dungeon")).url)
		b.sees("#result", "won after 13 steps · passed")
		b.click(".statement", "go closet")
		b.sees("#badge", "Step 3, fatal")
		b.press(kb.ArrowLeft)
		b.shortcut("t")
		b.press("go nowhere" + kb.Enter)
		b.sees("#complaint", "nowhere")
		b.press(strings.Repeat(kb.Backspace, len("nowhere")) + "ar" + kb.Tab)
		b.await(`document.getElementById("typed").value === "go armory "`)
		b.press(kb.Enter)
		b.sees("#command", "go armory", "#verdict", "A win is 10 steps away")
		b.do(chromedp.Reload())
		b.sees("#command", "go armory")
		b.click("#tools button", "Save play")
		b.sees("dialog pre", "scenario played {\n  take key\n  go \"great hall\"\n  go armory\n  expect ")
	})
	b.run("the play outlives a double click, a trap, reloads, an error and the server", func(b tab) {
		defer b.resize(1400, 850)
		b.resize(960, 800)
		script := strings.Replace(vault, twoWays, oneWay, 1) + "scenario idle { expect not won }\n"
		s := startServer(b, script)
		b.visit(s.url)
		x, y := b.middle("#moves button", "take key")
		b.do(chromedp.MouseClickXY(x, y))
		b.sees("#command", "take key", "#moves[aria-busy=false]", "drop key")
		b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
		b.click("#tabs button", "1 trap")
		b.click("#traps .trap", "go cellar")
		b.sees("#badge", "fatal")
		b.choose("#scenario", "idle")
		b.sees("#result", "passed")
		s.save("door nowhere")
		b.do(chromedp.Reload())
		b.sees("#notice", "error")
		b.do(chromedp.Reload())
		b.sees("#notice", "error")
		s.save(script)
		b.sees("#result", "passed")
		b.choose("#scenario", "your play")
		b.sees("#command", "take key", "#count", "1 / 1")
		s.stop()
		b.sees("#notice", "has stopped")
		b.click("#tools button", "Save play")
		b.sees("dialog pre", "scenario played {\n  take key\n}")
	})
	b.run("the keyboard keeps its place, and is never held in a field", func(b tab) {
		defer b.resize(1400, 850)
		b.resize(960, 800)
		b.visit(startServer(b, strings.Replace(vault, twoWays, oneWay, 1)).url)
		b.sees("#moves[aria-busy=false]", "take key", "#hint", "Show a hint")
		b.shortcut("/")
		b.press("key" + kb.Tab)
		b.sees(":focus", "Map")
		b.shortcut("t")
		b.press("xyzzy" + kb.Tab)
		b.sees("#prompt :focus", "Do")
		b.press(kb.Tab + kb.Enter)
		b.sees("#dock:focus", "Try take key")
		b.click("#tabs button", "1 trap")
		b.eval(find(".trap", "go cellar") + ".focus()")
		b.press(kb.Enter)
		b.sees("#dock:focus", "No win is left after go cellar")
	})
	b.run("a double click on the map makes one move", func(b tab) {
		b.visit(startServer(b, strings.Replace(vault, "goal at vault", "goal at cellar", 1)).url)
		b.click("#board .warn.offered", "key")
		x, y := b.middle("#board .good.offered", "key")
		b.do(chromedp.MouseClickXY(x, y))
		b.sees("#command", "go vault", "#moves[aria-busy=false]", "go hall")
		b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2))) // the same door now leads back
		b.shortcut("t")
		b.press("drop key" + kb.Enter) // it waits behind all that the clicks have asked for
		b.sees("#command", "drop key", "#count", "3 / 3")
	})
	b.run("the computer takes the other seats", func(b tab) {
		b.visit(startServer(b, example(b, "fungorium/four-players")).url)
		b.sees("#pinned", "▸ Morel", "#moves button", "end") // the moves push the seats down when they come
		b.click("#seats label", "Inkcap")
		b.click("#moves button", "end")
		b.sees("#pinned", "▸ Ants")
		b.do(chromedp.Reload())
		b.await(`document.querySelector("#seats [value=Inkcap]")?.checked`)
		b.sees("#pinned", "▸ Ants")
		b.click("#seats label", "Ants")
		b.shortcut("t")
		b.await(`!document.getElementById("count").textContent.match(/^(\d+) \/ \1$/) || ` + find("#pinned", "▸ Beetles"))
		b.press("end" + kb.Enter) // while the computer's reply is being shown, or just after
		b.sees("#pinned", "▸ Morel")
	})
	b.run("a chase is steered by clicks", func(b tab) {
		b.visit(startServer(b, "game pursuit\nmap 1 x 5\nsherlock (0,0)\nwatson (0,4)\ncriminal (0,2)\n").url)
		b.click("#board .offered", "")
		b.sees("#badge", "Step 1")
	})
	b.run("names stay text", func(b tab) {
		s := startServer(b, awkward)
		b.visit(s.url)
		b.sees("#moves", "<i>Ключ&amp;", "#needs", "<i>Ключ&amp;")
		b.click("#view-chart", "")
		b.sees("#board", "<img src=x>")
		s.save(awkward + `take "<b>"`)
		b.sees("#notice", "<b>")
		b.hasNoMarkup()
	})
}

// BenchmarkSave measures the time from a save until the page shows the new version's traps, beside that of finding one trap.
func BenchmarkSave(b *testing.B) {
	for _, level := range []string{"rooms300", "rooms300-left-behind", "rooms300-no-drops"} {
		b.Run(level, func(b *testing.B) {
			text, err := os.ReadFile(testkit.Shared(b, "real/made/"+level+".latch"))
			if err != nil {
				b.Fatal(err)
			}
			s, page := startServer(b, string(text)), newTab(b)
			const isShown = `document.querySelector("#verdict[aria-busy=false]") && document.querySelector("#traps :is(.trap, .callout)")`
			page.visit(s.url)
			page.await(isShown)
			for n := 0; b.Loop(); n++ {
				comment := "# version " + strconv.Itoa(n)
				s.save(comment + "\n" + string(text))
				page.await(find(".line[data-number='1']", comment) + " && " + isShown)
			}
			page.visit("about:blank")
			began := time.Now()
			clitest.Run("", "traps", "--most", "1", s.path)
			b.ReportMetric(float64(time.Since(began).Milliseconds()), "ms/traps")
		})
	}
}
