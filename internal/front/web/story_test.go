package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/latch/latch/examples"
)

// lighthouse returns the export of the example, in which the ship has markup in its name.
func lighthouse(t testing.TB) string {
	text, err := examples.FS.ReadFile("ink/lighthouse.ink.json")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Replace(string(text), "A ship", "<b>A ship</b>", 1)
}

// rescueShip plays the example to its ending, by clicks on the choices.
func (b tab) rescueShip() {
	b.Helper()
	b.sees("#board", "<b>A ship</b>", "#verdict", "A win is 3 choices away", ".trap strong", "runs out of content", ".trap .cause", "The fatal choice")
	b.hasNoMarkup()
	for _, choice := range []string{"Fetch", "Climb", "Light"} {
		b.click("#board .accent.offered", choice)
		b.sees("#command", choice)
	}
	b.sees("#result", "ended after 3 steps", "#trays .chip", "oil")
}

func TestStories(t *testing.T) {
	b := newTab(t)
	b.run("serve follows each export", func(b tab) {
		s := startServer(b, lighthouse(b))
		b.visit(s.url)
		b.rescueShip()
		s.save(strings.Replace(lighthouse(b), "turns away", "steers clear", 1))
		b.sees("#board", "steers clear", "#needs", "Nothing")
		b.click("#traps .trap", "runs out of content")
		b.sees("#badge", "fatal", "#verdict", "No win is left", "#diagnosis", "in lamp")
	})
	b.run("a replay has the fatal choice", func(b tab) {
		b.visit(b.replay(example(b, "ink/lighthouse"), "--scenario", "hasty") + "#1")
		b.sees("#board", "runs out of content", "#diagnosis", "No win is left after choose")
	})
}

// dropsStory drops an export on the playground.
func (b tab) dropsStory() {
	b.sees("#board .shape", "")
	b.eval(fmt.Sprintf(`(() => {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File(["\uFEFF" + %q], "lighthouse.ink.json"));
		document.querySelector(".cm-content").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
	})()`, lighthouse(b)))
	b.rescueShip()
}
