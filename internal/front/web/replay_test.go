package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/clitest"
)

// replay writes the replay of a script, and returns its address.
func (b tab) replay(script string, flags ...string) string {
	b.Helper()
	page := filepath.Join(b.TempDir(), "replay.html")
	got := clitest.Run(script, append([]string{"run", "--quiet", "--html", page, "-"}, flags...)...)
	if _, err := os.Stat(page); err != nil {
		b.Fatal(got.Stderr)
	}
	return "file://" + filepath.ToSlash(page)
}

// picture returns the shapes in view, in no order.
func (b tab) picture() string {
	return b.eval(`[...document.querySelectorAll("#board .shape")].map(s => s.outerHTML).sort().join("")`)
}

// streets is a level of rooms in rows, with a walk along the first.
func streets(columns, rows int) string {
	var script strings.Builder
	for room := range columns * rows {
		fmt.Fprintf(&script, "room place%d\n", room)
		if room%columns > 0 {
			fmt.Fprintf(&script, "door place%d <-> place%d as east\n", room-1, room)
		}
		if room >= columns {
			fmt.Fprintf(&script, "door place%d <-> place%d as south\n", room-columns, room)
		}
	}
	fmt.Fprintf(&script, "goal at place%d\n%s", columns*rows-1, strings.Repeat("east\n", columns-1))
	return script.String()
}

// isReadable is JavaScript that says whether a name is wholly in the picture, at a size that can be read.
func isReadable(name string) string {
	return `(e => {
		const text = e?.getBoundingClientRect(), stage = document.getElementById("stage").getBoundingClientRect();
		return e && text.height >= 11 && text.left >= stage.left && text.right <= stage.right && text.top >= stage.top && text.bottom <= stage.bottom;
	})(` + find("#board text.label", name) + ")"
}

func TestReplaysOfEachGame(t *testing.T) {
	b := newTab(t)
	for _, c := range []struct{ path, address, command, shown string }{
		{"adventure/second-key", "#5", "combine C + X", "1 / 10"},
		{"pursuit/informer", "#1", "turn 2 (1st turn)", "Sherlock at"},
		{"fungorium/four-players", "#60", "", "Inkcap"},
		{"stonecutter/wish", "#1", "wish", `puts "rint;Z;uts`},
	} {
		b.run(c.path, func(b tab) {
			if strings.HasPrefix(c.path, "stonecutter") {
				testkit.Program(b, "perl")
				testkit.Program(b, "ruby")
			}
			b.visit(b.replay(example(b, c.path), "--allow-exec"))
			b.sees("#result", "passed", "#legend li", "", "#board .shape", "")
			first := b.picture()
			b.eval("location.hash = '" + c.address + "'")
			b.sees("#badge", "Step "+c.address[1:], "#command", c.command, "#pinned, #trays, #board", c.shown)
			if b.picture() == first {
				b.Error("the picture has not changed")
			}
			b.press(kb.Home)
			b.sees("#badge", "Start")
			if b.picture() != first {
				b.Error("going back shows another picture")
			}
		})
	}
}

func TestReplayPage(t *testing.T) {
	b := newTab(t)
	dungeon := b.replay(example(t, "adventure/dungeon"))

	b.run("the address counts as the transcript does, and follows", func(b tab) {
		b.visit(dungeon + "#12")
		b.sees("#badge", "Step 12", "#command", "go lair")
		b.choose("#scenario", "greedy")
		b.press(kb.ArrowRight)
		b.sees("#command", "take key")
		b.await(`location.hash === "#2.1"`)
	})
	b.run("a new address counts, though the page was just about to write its own", func(b tab) {
		b.visit(dungeon + "#1")
		b.eval(`(location.hash = "#12", history.replaceState(null, "", "#1"))`)
		b.sees("#badge", "Step 12")
		b.await(`location.hash === "#12"`)
	})
	b.run("the fatal step has its reason", func(b tab) {
		b.visit(dungeon + "#2.0")
		b.press("N")
		b.sees("#badge", "Step 3, fatal", "#diagnosis", "No win is left after go closet", "#diagnosis li", "key", "[data-mark=fatal]", "go closet")
		b.visit(b.replay("room a\nroom b\ndoor b -> a\ngoal at b\ngo b"))
		b.sees("#diagnosis", "No win was left at the start")
	})
	b.run("a click goes to a mark or a statement", func(b tab) {
		b.visit(b.replay("room 0: A B\nmacro both { take A; take B }\nscenario one { go 1; go 0; both }\nscenario two { take B; drop B }"))
		b.click("#marks .refused", "")
		b.sees("#badge", "Step 1, refused", "#said", "needs key B")
		b.click(".statement", "go 0")
		b.sees("#badge", "Step 2", ".statement.current", "go 0")
		b.click(".line[data-number='3'] .statement", "both")
		b.sees("#badge", "Step 3", ".statement.current", "take A", ".statement.caller", "both")
		b.click(".statement", "drop B")
		b.sees("#command", "drop B")
		b.await(`location.hash === "#2.2"`)
	})
	b.run("Space presses a button, and else plays", func(b tab) {
		b.visit(b.replay("room 0: A\ntake A; drop A; take A"))
		b.click("#forward", "")
		b.press(" ")
		b.sees("#count", "2 / 3")
		b.eval("document.activeElement.blur()")
		b.press(" ")
		b.sees("#count", "3 / 3")
	})
	b.run("a large map can be read, panned, zoomed and searched", func(b tab) {
		b.visit(b.replay(streets(25, 16)))
		b.await(isReadable("place0"))
		b.press(kb.End)
		b.await(isReadable("place24"))
		b.shortcut("/")
		b.press("place399" + kb.Enter + kb.Escape)
		b.await(isReadable("place399"))
		b.do(
			chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, 500, 400, chromedp.ButtonLeft),
			chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 1050, 400, chromedp.ButtonLeft),
			chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, 1050, 400, chromedp.ButtonLeft),
		)
		b.await(isReadable("place395") + " && !" + isReadable("place399"))
		b.click("#zoom-fit", "")
		b.await(`document.querySelectorAll("#board .shape > rect").length === 400 && document.querySelectorAll("#board .pin").length === 2`)
	})
	b.run("keys pan, find what is in the bag, and read the doors", func(b tab) {
		b.visit(b.replay("room place0: lamp\n" + strings.TrimPrefix(streets(12, 2), "room place0\n") + "lock place23: has lamp and at place0\n" +
			"repeat 11 { west }; take lamp; repeat 60 { north }"))
		b.sees("#exits", "place0 ↔ place1 (east ↔ west)")
		for range 3 {
			b.do(chromedp.KeyEvent(kb.ArrowRight, chromedp.KeyModifiers(chromedp.ModifierShift)))
		}
		b.await(isReadable("place4") + " && !" + isReadable("place0") + " && " + find("#badge", "Start"))
		b.shortcut("/")
		b.press("place22" + kb.Enter + kb.Escape)
		b.sees("#exits", "if has lamp and at place0")
		b.shortcut("s")
		b.await(`document.activeElement.id === "dock"`)
		b.shortcut("/")
		b.press("lamp" + kb.Enter + kb.Escape + kb.End)
		b.await(`document.getElementById("ring").style.display === "none"`)
		b.shortcut("/")
		b.press(kb.Enter + kb.Escape + "0")
		b.sees("#trays .found", "lamp", "#names", "place23")
		b.await(`[...document.querySelectorAll("#marks button")].map(m => m.getBoundingClientRect())
			.every((box, i, all) => all.length > 1 && (i === 0 || box.left >= all[i - 1].right - 1))`)
		b.eval(`location.hash = "#7.1"`)
		b.sees("#toast", "no #7.1")
	})
	b.run("a phone has it all", func(b tab) {
		defer b.resize(1400, 850)
		for _, size := range [][2]int64{{390, 760}, {760, 340}} {
			b.resize(size[0], size[1])
			b.visit(dungeon + "#2.0")
			b.click("#trouble", "")
			b.await(isReadable("closet"))
			b.await(`(page => page.scrollWidth <= innerWidth && page.scrollHeight <= innerHeight)(document.documentElement)`)
			b.click("#tabs button", "Script")
			b.click(".statement", "take rupee")
			b.click("#tabs button", "Step")
			b.sees("#command", "take rupee")
		}
	})
	b.run("names stay text", func(b tab) {
		b.visit(b.replay(awkward) + "#1")
		b.sees("#board", "</script><b>", "#board", "<i>Ключ&amp;", "#script", "<!-- %s 🗝", "#scenario", "</select>", "#said", "<u>no</u>")
		b.press(kb.ArrowRight)
		b.shortcut("/")
		b.press("<")
		b.sees(".statement.current", `take "<i>Ключ&amp;"`, "#trays", "<i>Ключ&amp;", "#found", "<img src=x>")
		b.hasNoMarkup()
	})
	b.run("a long script, and a run that is stopped", func(b tab) {
		b.visit(b.replay("room 0: A\n"+strings.Repeat("take A\ndrop A\n", 2500), "--max-steps", "4001"))
		b.sees("#result", "stopped early", ".line[data-number='1200']", "take A")
		b.press(kb.End)
		b.sees("#badge", "Step 4,001", ".line[data-number='4002'] .current", "take A", "#diagnosis", "raise --max-steps")
	})
}
