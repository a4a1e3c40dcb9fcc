package lsp_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (e *editor) save(file, text string) {
	if err := os.WriteFile(filepath.Join(e.dir, file), []byte(text), 0o666); err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) awaitNoMistakes() {
	for e.receive(); len(e.diagnostics) > 0; {
		e.receive()
	}
}

func TestLifeCycle(t *testing.T) {
	e := startServer(t)
	e.want("textDocument/hover", e.at(0, 0), "-32002")
	e.edit("dropped")
	e.want("initialize", `"capabilities": {}`, `"save":true`)
	e.want("initialize", `"capabilities": {}`, "-32600")
	e.want("textDocument/hover", e.at(0, 0), "null")
	e.want("shutdown", "", "null")
	e.want("textDocument/hover", e.at(0, 0), "-32600")
	if len(e.diagnostics) > 0 {
		t.Errorf("a document was opened before initialize: %v", e.diagnostics)
	}
}

func TestAMalformedMessageIsAnsweredAndPassed(t *testing.T) {
	e := newEditor(t)
	for fields, code := range map[string]int{
		`"id": 7, "method": `:                  -32700,
		`"id": 7, "method": "x", "params": {]`: -32700,
		`"method": 5`:                          -32600,
	} {
		e.send(fields)
		if m := e.receive(); m.Error == nil || m.Error.Code != code {
			t.Errorf("%s is answered with %+v", fields, m)
		}
	}
	e.want("shutdown", "", "null")
}

func TestSymbolsAreNestedOnlyOnRequest(t *testing.T) {
	for nested, key := range map[bool]string{true: `"selectionRange"`, false: `"location"`} {
		e := startServer(t)
		symbols := fmt.Sprintf(`"documentSymbol": {"hierarchicalDocumentSymbolSupport": %t}`, nested)
		e.want("initialize", `"capabilities": {"textDocument": {`+symbols+`}}`)
		e.edit(level)
		e.want("textDocument/documentSymbol", e.document()+"}", `"name":"hall"`, key)
	}
}

func TestReferencesMayLeaveOutTheDeclaration(t *testing.T) {
	e := newEditor(t)
	e.edit(level)
	for include, want := range map[bool]int{true: 3, false: 2} {
		got := e.want("textDocument/references", e.at(1, 6)+fmt.Sprintf(`, "context": {"includeDeclaration": %t}`, include))
		if strings.Count(got, `"uri"`) != want {
			t.Errorf("with includeDeclaration %t: %s", include, got)
		}
	}
}

func TestDiagnosticsFollowAnIncludeOnDisk(t *testing.T) {
	e := newEditor(t)
	e.edit("include \"map.latch\"\ngoal at vault\ngo vault")
	e.await("cannot read")
	e.save("map.latch", "room hall; room vault")
	e.send(`"method": "workspace/didChangeWatchedFiles", "params": {"changes": []}`)
	e.awaitNoMistakes()
	e.save("map.latch", "room hall; room fault")
	e.send(`"method": "textDocument/didSave", "params": {"textDocument": {"uri": "file:///elsewhere"}}`)
	e.await("did you mean fault")
	e.save("map.latch", "room hall; room vault # and the editor says nothing")
	e.awaitNoMistakes()
}

func TestRenameFitsABufferThatWasOpenedByAnotherPath(t *testing.T) {
	e := newEditor(t)
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(e.dir, link); err != nil {
		t.Skip(err)
	}
	e.save("map.latch", "room hall; room vault")
	buffer := "file://" + filepath.ToSlash(link) + "/map.latch"
	e.edit("include \"map.latch\"\ngoal at vault\nroom cellar")
	item := fmt.Sprintf(`{"uri": %q, "languageId": "latch", "version": 1, "text": %q}`, buffer, "# not saved\nroom hall\nroom vault")
	e.send(`"method": "textDocument/didOpen", "params": {"textDocument": ` + item + `}`)
	inBuffer := fmt.Sprintf(`"textDocument": {"uri": %q}, "position": {"line": 2, "character": 6}`, buffer)
	for _, from := range []string{e.at(1, 9), inBuffer} {
		var edit struct {
			Changes map[string][]struct{ Range span }
		}
		answer := e.want("textDocument/rename", from+`, "newName": "safe"`)
		json.Unmarshal([]byte(answer), &edit)
		if got := edit.Changes[buffer]; len(edit.Changes) != 2 || len(got) != 1 || got[0].Range != (span{position{2, 5}, position{2, 10}}) {
			t.Errorf("renaming gives %s", answer)
		}
	}
	e.want("textDocument/rename", inBuffer+`, "newName": "cellar"`, "another room has that name")
}

func TestRangedChangesAreApplied(t *testing.T) {
	e := newEditor(t)
	e.edit(level)
	const change = `{"range": {"start": {"line": %d, "character": %d}, "end": {"line": %d, "character": %d}}, "text": %q}`
	changes := fmt.Sprintf(change, 0, 20, 1, 4, "torch\r\nroom") + "," + fmt.Sprintf(change, 3, 22, 3, 99, "torhc")
	e.send(fmt.Sprintf(`"method": "textDocument/didChange", "params": {%s, "version": 2}, "contentChanges": [%s]}`, e.document(), changes))
	if got := e.await("did you mean torch"); got.Range != (span{position{3, 22}, position{3, 27}}) || len(e.diagnostics) != 1 {
		t.Errorf("the diagnostics are %v", e.diagnostics)
	}
}

func TestALoneCarriageReturnEndsALine(t *testing.T) {
	e := newEditor(t)
	e.edit("room hall\rroom yard\r\r\nroom vault\ndoor vault -> (\n")
	if got := e.await("unexpected ("); got.Range.Start != (position{4, 14}) {
		t.Errorf("the mistake is at %v", got.Range)
	}
}

func TestAnIncludedFileIsJudgedWithItsIncluder(t *testing.T) {
	e := newEditor(t)
	e.edit("door hall <-> vault\ndoor hall <-> celar")
	e.await("no room hall")
	includer := fmt.Sprintf(`"textDocument": {"uri": "file://%s/main.latch"`, filepath.ToSlash(e.dir))
	const text = "room hall; room vault; room cellar\ninclude \"a.latch\"\ngoal at nowhere"
	e.send(fmt.Sprintf(`"method": "textDocument/didOpen", "params": {%s, "languageId": "latch", "version": 1, "text": %q}}`, includer, text))
	e.want("textDocument/hover", e.at(9, 0)) // by its answer, the included file's diagnostics have come last
	if len(e.diagnostics) != 1 || e.diagnostics[0].Message != "unknown room celar; did you mean cellar?" || e.diagnostics[0].Range.Start.Line != 1 {
		t.Errorf("with the includer open: %v", e.diagnostics)
	}
	e.send(`"method": "textDocument/didClose", "params": {` + includer + `}}`)
	e.await("no room hall")
}
