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

	"github.com/chromedp/cdproto/input"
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
		b.click("#moves button", "go vault")
		b.sees("#result", "won after 2 steps")
	})
	b.run("a link never replaces a draft", func(b tab) {
		visit(b, "#name=vault&level="+packed("room other\ngoal at other\n"))
		b.paste("room more")
		b.sees("#title", "vault-2.latch")
		b.choose("#shelf", "vault")
		b.sees(".cm-content", "door cellar <-> pit")
	})
	b.run("a slow proof blocks neither play nor typing", func(b tab) {
		visit(b, "#level="+packed(slowLevel()))
		b.click("#moves button", "switch7")
		b.sees("#command", "switch7", "#traps .working", "")
		b.paste("action escape sets outside")
		b.sees("#verdict", "A win is 1 step away")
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
	})
}
