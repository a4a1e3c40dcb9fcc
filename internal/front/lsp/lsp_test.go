package lsp_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/latch/latch/internal/testkit/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

// An editor talks to the real server, and knows nothing of the libraries that it uses.
type editor struct {
	t           *testing.T
	cmd         *exec.Cmd
	in          io.Writer
	out         *bufio.Reader
	dir         string
	id, version int
	diagnostics []diagnostic
}

type position struct{ Line, Character int }

type span struct{ Start, End position }

type diagnostic struct {
	Range    span
	Severity int
	Message  string
}

type message struct {
	ID     int
	Method string
	Result json.RawMessage
	Error  *struct {
		Code    int
		Message string
	}
	Params struct{ Diagnostics []diagnostic }
}

func newEditor(t *testing.T) *editor {
	e := startServer(t)
	e.want("initialize", `"capabilities": {}`, `"renameProvider":true`)
	e.send(`"method": "initialized", "params": {}`)
	return e
}

func startServer(t *testing.T) *editor {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	e := &editor{t: t, cmd: exec.CommandContext(ctx, "latch", "lsp"), dir: t.TempDir()}
	e.in, _ = e.cmd.StdinPipe()
	out, _ := e.cmd.StdoutPipe()
	e.out, e.cmd.Stderr = bufio.NewReader(out), os.Stderr
	if err := e.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return e
}

func (e *editor) send(fields string) {
	body := `{"jsonrpc": "2.0", ` + fields + `}`
	fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

func (e *editor) receive() (m message) {
	header, err := textproto.NewReader(e.out).ReadMIMEHeader()
	if err != nil {
		e.t.Fatal(err)
	}
	n, _ := strconv.Atoi(header.Get("Content-Length"))
	body := make([]byte, n)
	if _, err := io.ReadFull(e.out, body); err != nil || json.Unmarshal(body, &m) != nil {
		e.t.Fatalf("%v: %s", err, body)
	}
	if m.Method == "textDocument/publishDiagnostics" {
		e.diagnostics = m.Params.Diagnostics
	}
	return m
}

// want asks a question, whose answer or error must hold each of some texts.
func (e *editor) want(method, params string, texts ...string) string {
	e.t.Helper()
	e.id++
	e.send(fmt.Sprintf(`"id": %d, "method": %q, "params": {%s}`, e.id, method, params))
	m := e.receive()
	for m.ID != e.id {
		m = e.receive()
	}
	answer := string(m.Result)
	if m.Error != nil {
		answer = fmt.Sprint(m.Error.Code, " ", m.Error.Message)
	}
	for _, text := range texts {
		if !strings.Contains(answer, text) {
			e.t.Errorf("%s %s lacks %s in %s", method, params, text, answer)
		}
	}
	return answer
}

func (e *editor) document() string {
	return fmt.Sprintf(`"textDocument": {"uri": "file://%s/a.latch"`, filepath.ToSlash(e.dir))
}

func (e *editor) at(line, character int) string {
	return fmt.Sprintf(`%s}, "position": {"line": %d, "character": %d}`, e.document(), line, character)
}

func (e *editor) edit(text string) {
	quoted, _ := json.Marshal(text)
	e.version++
	if e.version == 1 {
		const didOpen = `"method": "textDocument/didOpen", "params": {%s, "languageId": "latch", "version": 1, "text": %s}}`
		e.send(fmt.Sprintf(didOpen, e.document(), quoted))
	} else {
		const didChange = `"method": "textDocument/didChange", "params": {%s, "version": %d}, "contentChanges": [{"text": %s}]}`
		e.send(fmt.Sprintf(didChange, e.document(), e.version, quoted))
	}
}

func (e *editor) await(text string) diagnostic {
	for {
		e.receive()
		if i := slices.IndexFunc(e.diagnostics, func(d diagnostic) bool { return strings.Contains(d.Message, text) }); i >= 0 {
			return e.diagnostics[i]
		}
	}
}

const level = "room hall: \"🗝 key\" lamp\r\nroom vault\r\ndoor hall -> vault if has \"🗝 key\"\r\ngoal at vault and has lamp\r\n"

func TestColumnsAreUTF16(t *testing.T) {
	e := newEditor(t)
	e.edit(level + `take "🗝 key"; go valut`)
	if got := e.await("did you mean vault"); got.Range != (span{position{4, 18}, position{4, 23}}) || got.Severity != 1 {
		t.Errorf("got %+v", got)
	}
	e.edit(level + `take "🗝 key"; take lamp; go vault`)
	e.want("textDocument/definition", e.at(4, 21), `"start":{"line":0,"character":20}`)
	e.want("textDocument/completion", e.at(4, 30), `"label":"vault"`, `"start":{"line":4,"character":29}`)
	e.want("textDocument/semanticTokens/full", e.document()+"}", `[0,0,4,0,0,0,5,4,8,0,0,6,8,7,0,0,9,4,7,0,1,0,4,0,0`)
}

func TestQuestions(t *testing.T) {
	e := newEditor(t)
	e.edit(level + "macro fetch(x) { take $x }\r\nfetch lamp\r\nGO   vault\r\n")
	e.want("textDocument/hover", e.at(6, 1), "refused (locked)", "Goes to a room")
	e.want("textDocument/hover", e.at(4, 18), "inventory +lamp")
	e.want("textDocument/documentSymbol", e.document()+"}", `"name":"hall"`, `"name":"fetch"`)
	e.want("textDocument/formatting", e.document()+`}, "options": {"tabSize": 2, "insertSpaces": true}`, `\r\ngo vault\r\n`)
	if edits := e.want("textDocument/rename", e.at(0, 21)+`, "newName": "old lamp"`); strings.Count(edits, `\"old lamp\"`) != 3 {
		t.Errorf("renaming gives %s", edits)
	}
	e.want("textDocument/rename", e.at(0, 6)+`, "newName": "VAULT"`, "another room has that name")
	e.edit("room 0: J\ntake J")
	e.want("textDocument/rename", e.at(0, 8)+`, "newName": "key"`, "would mean something else")
	e.want("nonsense", "", "not supported")
	e.want("shutdown", "", "null")
	e.send(`"method": "exit"`)
	if err := e.cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestSolverFindings(t *testing.T) {
	e := newEditor(t)
	e.edit(level + "take \"🗝 key\"\ngo vault\n")
	if got := e.await("go vault is fatal"); got.Range.Start.Line != 5 || got.Severity != 2 {
		t.Errorf("got %+v", got)
	}
	e.edit(level + "capacity 1\n")
	if got := e.await("needs capacity 2"); got.Range.Start.Line != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestQuickFixes(t *testing.T) {
	e := newEditor(t)
	e.edit(level + "go valut")
	onLine := func(line int) string {
		const params = `%s}, "range": {"start": {"line": %d, "character": 0}, "end": {"line": %[2]d, "character": 0}}, "context": {"diagnostics": []}`
		return fmt.Sprintf(params, e.document(), line)
	}
	const edit = `{"range":{"start":{"line":4,"character":3},"end":{"line":4,"character":8}},"newText":"vault"}`
	e.want("textDocument/codeAction", onLine(4), `"title":"Change to vault"`, `"kind":"quickfix"`, `"code":"unknown-name"`, edit)
	if actions := e.want("textDocument/codeAction", onLine(0)); actions != "[]" {
		t.Errorf("a line with no finding has %s", actions)
	}
}

func TestEveryHalfTypedFileIsAnswered(t *testing.T) {
	e := newEditor(t)
	text := []rune(level + "macro f(a) { if (has $a or\n won) { go `x` } }\ninclude \"no\"")
	for n := range text {
		e.edit(string(text[:n]))
		for _, method := range []string{"completion", "hover", "definition", "documentSymbol", "formatting", "semanticTokens/full"} {
			if answer := e.want("textDocument/"+method, e.at(strings.Count(string(text[:n]), "\n"), 999)); !json.Valid([]byte(answer)) {
				t.Fatalf("%s on %q: %s", method, string(text[:n]), answer)
			}
		}
	}
}

func TestProgramsAreNeverRun(t *testing.T) {
	e := newEditor(t)
	witness := filepath.Join(e.dir, "ran")
	script := fmt.Sprintf("game stonecutter\nprogram `touch %s`\ncycle sh -> perl\nwish\n", witness)
	e.edit(script)
	e.want("textDocument/hover", e.at(3, 1), "wish") // which waits for any playing to end
	if _, err := os.Stat(witness); err == nil || len(e.diagnostics) > 0 {
		t.Errorf("the program ran, or the script has mistakes: %v", e.diagnostics)
	}
}

func TestLaterForms(t *testing.T) {
	e := newEditor(t)
	e.edit(`counter oil: 4 max 10
room camp: lamp egg
room cave
describe cave: "Damp."
define lit: has lamp and count oil > 0
door camp <-> cave as down if lit costs oil
for x in egg, lamp { action "lower $x" spends $x puts $x in cave }
goal lit and 1 of lit and room cave has egg
lower egg
`)
	e.want("textDocument/hover", e.at(5, 31), "condition lit", "has lamp and count oil")
	e.want("textDocument/hover", e.at(5, 41), "starts at 4, and is at most 10")
	e.want("textDocument/hover", e.at(5, 15), "Damp.")
	e.want("textDocument/hover", e.at(5, 36), "what it costs each time")
	e.want("textDocument/definition", e.at(5, 31), `"start":{"line":4,"character":7}`)
	e.want("textDocument/definition", e.at(5, 41), `"start":{"line":0,"character":8}`)
	e.want("textDocument/definition", e.at(8, 2), `"start":{"line":6,"character":28}`)
	e.want("textDocument/completion", e.at(5, 32), `"label":"lit"`)
	for _, c := range []struct{ line, character, edits int }{{4, 8, 4}, {0, 9, 3}, {1, 12, 3}} {
		answer := e.want("textDocument/rename", e.at(c.line, c.character)+`, "newName": "other"`)
		if strings.Count(answer, `"newText":"other"`) != c.edits {
			t.Errorf("renaming at %d:%d gives %s, want %d edits", c.line, c.character, answer, c.edits)
		}
	}
	// The script calls "lower egg", which a new name for the egg would change too.
	e.want("textDocument/rename", e.at(1, 17)+`, "newName": "orb"`, "cannot be renamed")
	e.want("textDocument/rename", e.at(8, 2)+`, "newName": "sink"`, "cannot be renamed")
}

func TestATrapHasRepairsAsQuickFixes(t *testing.T) {
	e := newEditor(t)
	e.edit(level)
	if got := e.await("A player can get stuck. go vault, in hall"); got.Range.Start.Line != 2 || got.Severity != 2 {
		t.Errorf("got %+v", got)
	}
	const onDoor = `}, "range": {"start": {"line": 2, "character": 0}, "end": {"line": 2, "character": 0}}, "context": {"diagnostics": []}`
	if e.want("textDocument/codeAction", e.document()+onDoor) == "[]" {
		e.await("A player can get stuck") // on a slow machine the fixes follow the warning
	}
	e.want("textDocument/codeAction", e.document()+onDoor, `"code":"trap"`, "need `has lamp`", `"newText":" and has lamp"`)
}
