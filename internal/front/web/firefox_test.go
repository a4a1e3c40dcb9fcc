package web_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/latch/latch/internal/testkit"
)

// A firefox is a headless Firefox with one tab, which is driven over WebDriver BiDi.
type firefox struct {
	*testing.T
	conn *websocket.Conn
	tab  string
}

// A bidiResult has the fields that we read from the results of all commands.
type bidiResult struct {
	Contexts []struct{ Context string }
	Result   struct{ Value string }
}

func startFirefox(t *testing.T) firefox {
	program, profile := testkit.Program(t, "firefox-esr"), t.TempDir()
	const preferences = `user_pref("network.dns.disabled", true); user_pref("ui.prefersReducedMotion", 1);`
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o666); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	f := firefox{T: t}
	t.Cleanup(func() {
		if f.conn == nil {
			cmd.Process.Kill()
		} else {
			f.call("browser.close", "{}")
		}
		cmd.Wait()
	})
	address, isListening := "", false
	for lines := bufio.NewScanner(stderr); !isListening && lines.Scan(); {
		address, isListening = strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on ")
	}
	go io.Copy(io.Discard, stderr)
	if f.conn, _, err = websocket.Dial(t.Context(), address+"/session", nil); err != nil {
		t.Fatal(err)
	}
	f.must("session.new", `{"capabilities": {}}`)
	f.tab = f.must("browsingContext.getTree", "{}").Contexts[0].Context
	f.must("browsingContext.setViewport", fmt.Sprintf(`{"context": %q, "viewport": {"width": 1400, "height": 850}}`, f.tab))
	return f
}

// call sends a command with its parameters in JSON, and waits for the result.
func (f firefox) call(method, params string) (bidiResult, error) {
	ctx, stop := context.WithTimeout(context.Background(), patience)
	defer stop()
	var reply struct {
		Error, Message string
		Result         bidiResult
	}
	err := wsjson.Write(ctx, f.conn, json.RawMessage(fmt.Sprintf(`{"id": 1, "method": %q, "params": %s}`, method, params)))
	if err == nil {
		err = wsjson.Read(ctx, f.conn, &reply)
	}
	if err == nil && reply.Error != "" {
		err = fmt.Errorf("%s: %s", reply.Error, reply.Message)
	}
	return reply.Result, err
}

func (f firefox) must(method, params string) bidiResult {
	f.Helper()
	result, err := f.call(method, params)
	if err != nil {
		f.Fatalf("%s: %v", method, err)
	}
	return result
}

func (f firefox) visit(url string) {
	f.must("browsingContext.navigate", fmt.Sprintf(`{"context": %q, "url": %q, "wait": "complete"}`, f.tab, url))
}

// click waits for an element, and clicks it with the mouse.
func (f firefox) click(selector, text string) {
	f.Helper()
	var at [2]float64
	if err := json.Unmarshal([]byte(f.await(middleOf(find(selector, text)))), &at); err != nil {
		f.Fatal(err)
	}
	const actions = `{"context": %q, "actions": [{"type": "pointer", "id": "mouse", "actions": [
		{"type": "pointerMove", "x": %.0f, "y": %.0f}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]}]}`
	f.must("input.performActions", fmt.Sprintf(actions, f.tab, at[0], at[1]))
}

// await waits until some JavaScript has a value that counts as true, and returns that as text.
func (f firefox) await(js string) string {
	f.Helper()
	params := fmt.Sprintf(`{"target": {"context": %q}, "awaitPromise": false, "expression": %q}`, f.tab, "String(("+js+") || '')")
	value, err := poll(func() (string, error) {
		result, err := f.call("script.evaluate", params)
		return result.Result.Value, err
	})
	if value == "" {
		f.Fatalf("never true: %s (%v)", js, err)
	}
	return value
}
