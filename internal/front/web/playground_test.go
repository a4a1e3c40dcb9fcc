package web_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/latch/latch/internal/testkit"
)

// buildPlayground builds the playground as its page says, and serves it from a folder of a plain file server.
func buildPlayground(t *testing.T) (folder, url string) {
	testkit.Program(t, "npm")
	if _, err := os.Stat("node_modules"); err != nil {
		testkit.Lacking(t, "the packages that npm ci installs in internal/front/web")
	}
	site := t.TempDir()
	folder = filepath.Join(site, "any", "folder")
	if out, err := exec.Command(filepath.Join(testkit.Root(t), ".ci", "playground"), folder).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(site)))
	t.Cleanup(server.Close)
	return folder, server.URL + "/any/folder/"
}

// packed returns a script as a share link holds it.
func packed(script string) string {
	var data bytes.Buffer
	w := zlib.NewWriter(&data)
	w.Write([]byte(script))
	w.Close()
	return base64.RawURLEncoding.EncodeToString(data.Bytes())
}

// paste puts a text at the end of the editor's script.
func (b tab) paste(text string) {
	b.Helper()
	b.click(".cm-line", "")
	b.do(chromedp.KeyEvent(kb.End, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	if _, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text}); err != nil {
		b.Fatal(err)
	}
}

// front brings a tab before the others, which a browser does not draw.
func (b tab) front() {
	b.Helper()
	if _, err := chromedp.Call(b.ctx, page.BringToFront, cdp.Empty{}); err != nil {
		b.Fatal(err)
	}
}

func (b tab) hasDraft(name, text string) {
	b.Helper()
	b.await(fmt.Sprintf("localStorage[%q] === %q", "latch draft "+name, text))
}

// slowLevel has sixty switches, each of which toggles two lamps. Its goal of one lit lamp is out of reach, which no search proves soon.
func slowLevel() string {
	const n = 60
	script, goal := "room hall\naction wake if outside sets outside\n", "goal outside or lamp0"
	for i := range n {
		script += fmt.Sprintf("action switch%d toggles lamp%d lamp%d\n", i, i, (i+1)%n)
		if i > 0 {
			goal += fmt.Sprintf(" and not lamp%d", i)
		}
	}
	return script + goal + "\n"
}

func TestPlayground(t *testing.T) {
	b := newTab(t)
	folder, url := buildPlayground(t)
	visit := func(b tab, fragment string) {
		b.visit("about:blank")
		b.visit(url + fragment)
	}
	b.run("a story is dropped on it", func(b tab) {
		visit(b, "")
		b.dropsStory()
		b.eval("localStorage.clear()")
	})
	b.run("a whole game is proved safe", func(b tab) {
		game, err := os.ReadFile(testkit.Shared(b, "real/ports/kq5-mended.latch"))
		if err != nil {
			b.Fatal(err)
		}
		visit(b, "#name=kq5&level="+packed(string(game)))
		b.sees("#title", "kq5.latch", "#traps", "a win is left")
		b.eval("localStorage.clear()")
	})
	b.run("the first load is small, and has its notices", func(b tab) {
		var all bytes.Buffer
		w := gzip.NewWriter(&all)
		files, _ := filepath.Glob(filepath.Join(folder, "*"))
		for _, file := range files {
			data, _ := os.ReadFile(file)
			w.Write(data)
		}
		if w.Close(); len(files) == 0 || all.Len() > 5_000_000 {
			b.Errorf("%d files have %d bytes under gzip", len(files), all.Len())
		}
		notices, _ := os.ReadFile(filepath.Join(folder, "NOTICES.txt"))
		for _, part := range []string{"The Go Authors", "participle", "@codemirror/view", "Permission is hereby granted"} {
			if !bytes.Contains(notices, []byte(part)) {
				b.Errorf("the notices lack %q", part)
			}
		}
	})
	b.run("an example, and one of another game", func(b tab) {
		visit(b, "")
		b.sees("#title", "dungeon.latch", "#traps .trap", "go closet", "#result", "passed")
		b.choose("#shelf", "informer")
		b.sees("#game", "pursuit", ".cm-content", "game pursuit")
	})
	b.run("play, edit, repair, reload and share", func(b tab) {
		visit(b, "#name=vault&level="+packed(vault))
		b.sees("#title", "vault.latch", "#traps", "None")
		b.winVault()

		b.paste("room pit\ndoor cellar -> pti")
		b.sees("#notice", "pti", ".cm-lintRange-error", "pti")
		b.press(kb.Backspace + kb.Backspace + "i")
		b.sees(".cm-tooltip-autocomplete", "pit")
		b.press("t")
		b.sees("#traps .trap", "go pit", "#repairs .patch", "pit", "#command", "go vault")

		b.do(chromedp.Reload())
		b.click("#repairs button", "Apply")
		b.sees(".cm-content", "door cellar <-> pit", "#traps", "None")

		b.click("#tools button", "Share")
		link := b.await(`document.querySelector("input[aria-label='To play only']")?.value`)
		visit(b, strings.TrimPrefix(link, url))
		b.sees("#board", "hall")
		b.await(`!/pit|door|Traps/.test(document.body.innerText.replace(document.getElementById("key").innerText, ""))`)
		b.click("#moves button", "take key")
		b.sees("#command", "take key")
		b.do(chromedp.Reload())
		b.sees("#command", "take key", "#pinned", "at vault")
		b.shortcut("t")
		b.press("look" + kb.Enter)
		b.sees("#answer", "You are in hall")
		b.click("#moves button", "go vault")
		b.sees("#result", "won after 2 steps")
	})
	b.run("a beginner's first level", func(b tab) {
		visit(b, "#name=first&level="+packed(vault))
		b.sees("#traps", "None")
		b.await(`!document.querySelector("#shelf [label*=stonecutter]")`)
		b.paste("take key; go vault\n")
		b.sees("#result", "won after 2 steps · passed")
		b.paste("door cellar to vault")
		b.click("#tools button", "Share")
		b.sees("dialog", "cannot be played", "#notice", "<->")
		b.await(`document.querySelectorAll("dialog input").length === 1`)
		b.visit(b.eval(`document.querySelector("#tools a").href`))
		b.sees("pre", "room ")
	})
	b.run("a link never replaces a draft", func(b tab) {
		visit(b, "#name=vault&level="+packed("room other\ngoal at other\n"))
		b.paste("room more")
		b.sees("#title", "vault-2.latch")
		b.choose("#shelf", "vault")
		b.sees(".cm-content", "door cellar <-> pit")
	})
	b.run("two tabs on one draft keep both their texts", func(b tab) {
		visit(b, "#name=both&level="+packed(vault))
		b.paste("# common\n")
		other := newTab(b)
		other.visit(url)
		other.sees(".cm-content", "# common")
		other.paste("# second tab\n")
		b.front()
		b.await(`localStorage["latch draft both"].includes("# second tab")`)
		b.paste("# first tab\n")
		b.sees("#toast", "both-2", "#title", "both-2.latch")
		other.front()
		other.paste("# again\n")
		b.front()
		b.do(chromedp.Reload())
		b.sees(".cm-content", "# first tab")
		b.hasDraft("both", vault+"# common\n# second tab\n# again\n")
		b.hasDraft("both-2", vault+"# common\n# first tab\n")

		// Emptying a tab removes a draft, but not one that another tab has changed since.
		b.choose("#shelf", "both")
		other.front()
		other.paste("# more")
		b.front()
		b.await(`localStorage["latch draft both"].endsWith("# more")`)
		b.click(".cm-line", "")
		b.do(chromedp.KeyEvent("a", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
		b.press(kb.Backspace)
		b.await(`document.querySelector(".cm-content").textContent === ""`)
		b.hasDraft("both", vault+"# common\n# second tab\n# again\n# more")
	})
	b.run("drafts and links of format 1 open whole", func(b tab) {
		const text = "# Café 🗝\nroom hall: key\nroom \"the yard\"\ndoor hall <-> \"the yard\" if has key\ngoal at \"the yard\"\n"
		const data = "eJxTVnBOTDu8UuHD_OlzuYry83MVMhJzcqwUslMrIVylkoxUhcrEohQlrpT8_CKwtIKNrh2ShEJmmkJGYjFYT3p-Yo5CYgmyNgDnPSGU"
		isWhole := fmt.Sprintf(`[...document.querySelectorAll(".cm-line")].map(line => line.textContent).join("\n") === %q`, text)
		visit(b, "#name=caf%C3%A9+1&level="+data)
		b.sees("#title", "café 1.latch", "#verdict", "A win is 2 steps away")
		b.await(isWhole)
		visit(b, "#name=caf%C3%A9+1&play="+data)
		b.click("#moves button", "take key")
		b.click("#moves button", "the yard")
		b.sees("#result", "won after 2 steps")

		b.eval(fmt.Sprintf(`(sessionStorage.clear(), localStorage["latch draft café 1"] = %q, localStorage["latch last"] = "café 1")`, text))
		visit(b, "")
		b.sees("#title", "café 1.latch")
		b.await(isWhole)
		b.paste("# more")
		b.hasDraft("café 1", text+"# more")
	})
	b.run("a verdict is shown only for its own text", func(b tab) {
		visit(b, "#name=broken&level="+packed(vault+"take key; go vault; expect won\n"))
		b.sees("#verdict", "A win is 2", "#traps", "None", "#needs", "key", "#result", "passed")
		// The page is looked at as soon as the text has changed, which is before it is played.
		b.eval(`new MutationObserver(() => window.judged ??= ` + verdicts + `)
			.observe(document.querySelector(".cm-content"), {childList: true, characterData: true, subtree: true})`)
		b.paste("door cellar -> pti")
		b.sees("#notice", "pti", "#board", "vault")
		b.await(`window.judged === ""`)
		b.click("#forward", "")
		b.sees("#command", "take key")
		b.hasNoVerdict()

		b.choose("#shelf", "dungeon")
		b.sees("#traps .trap", "go closet", "#result", "passed")
		b.click("#forward", "")
		b.choose("#shelf", "broken")
		b.sees("#notice", "pti", "#title", "broken.latch")
		b.hasNoVerdict()
		b.await(`!/dungeon|entrance|greedy|great hall/.test(["header h1", "#scenario", "#stage", "#dock", "#proofs"]
			.map(s => document.querySelector(s)).filter(e => e.checkVisibility()).map(e => e.innerText).join())`)
		b.paste("\nroom pti")
		b.sees("#traps .trap", "go pti", "#result", "passed", "#badge", "Start", "#verdict", "A win is 2")
	})
	b.run("a slow proof blocks neither play nor typing", func(b tab) {
		visit(b, "#level="+packed(slowLevel()))
		b.click("#moves button", "switch7")
		b.sees("#command", "switch7", "#traps .working", "")
		b.paste("action escape sets outside")
		b.sees("#verdict", "A win is 1 step away")
	})
	b.run("of the versions that wait for a slow load, only the last is loaded", func(b tab) {
		visit(b, "#name=slow&level="+packed(vault))
		b.sees("#traps", "None")
		b.eval(`(post => {
			window.loads = [];
			Worker.prototype.postMessage = function (message) {
				const send = () => post.call(this, message);
				if (String(message).includes('"kind":"open"') && loads.push(send) === 1) return;
				send();
			};
			const later = setTimeout;
			window.pauses = 0;
			window.setTimeout = (work, time) => later(() => (work(), time === 250 && pauses++), time);
		})(Worker.prototype.postMessage)`)
		for i, room := range []string{"attic", "barn", "crypt"} {
			b.paste("room " + room + "\n")
			b.await(fmt.Sprint("pauses > ", i))
		}
		b.eval("loads[0]()")
		b.sees("#board", "crypt")
		if loads := b.eval("loads.length"); loads != "2" {
			b.Errorf("%s versions were loaded", loads)
		}
	})
	b.run("a damaged or oversized link says so", func(b tab) {
		whole := packed(vault)
		for fragment, message := range map[string]string{
			"#level=" + whole[:len(whole)-9]:              "damaged",
			"#play=" + packed(strings.Repeat("#", 9<<20)): "at most 1 MiB",
		} {
			visit(b, fragment)
			b.sees("dialog", message)
		}
	})
	b.run("names stay text", func(b tab) {
		visit(b, "#name=<b>&level="+packed(awkward))
		b.sees("#title", "<b>", "#moves", "<i>Ключ&amp;", "#needs", "<i>Ключ&amp;", ".cm-content", "</script><b>")
		b.hasNoMarkup()
	})
	t.Run("Firefox", func(t *testing.T) {
		f := startFirefox(t)
		f.visit(url + "#level=" + packed(strings.Replace(vault, twoWays, oneWay, 1)))
		f.await(find("#repairs .patch", twoWays))
		for _, command := range []string{"take key", "go vault"} {
			f.await("(move => move && !move.click())(" + find("#moves[aria-busy=false] button", command) + ")")
		}
		f.await(find("#verdict", "Won") + " && " + find("#board text", "vault"))

		f.visit(startServer(t, vault).url)
		f.await(find("#traps", "None"))
		f.click("#board .warn.offered", "key")
		f.await(find("#command", "take key"))
		f.must("browsingContext.reload", fmt.Sprintf(`{"context": %q, "wait": "complete"}`, f.tab))
		f.await(find("#traps", "None"))
		f.click("#board .good.offered", "key")
		f.await(find("#result", "won after 2 steps"))

		f.visit(tab{TB: t}.replay(example(t, "adventure/dungeon")) + "#2.0")
		f.click("#trouble", "")
		f.await(find("#diagnosis", "No win is left"))
	})
}
