// Package inkjs runs inkjs, the JavaScript port of ink, as the reference for tests. "npm ci" in this folder installs it.
package inkjs

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/latch/latch/internal/testkit"
)

// Folder returns the folder in which inkjs is installed.
func Folder(t testing.TB) string {
	t.Helper()
	testkit.Program(t, "node")
	dir := filepath.Join(testkit.Root(t), "internal", "testkit", "inkjs")
	if _, err := os.Stat(filepath.Join(dir, "node_modules", "inkjs")); err != nil {
		testkit.Lacking(t, "inkjs, from npm ci in internal/testkit/inkjs")
	}
	return dir
}

func ask[Answer, Request any](t testing.TB, request Request) (answer Answer) {
	t.Helper()
	input, err := json.Marshal(request)
	if err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	cmd := exec.Command("node", filepath.Join(Folder(t), "peer.js"))
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &answer)
	}
	if err != nil {
		t.Fatalf("inkjs: %v\n%s", err, &stderr)
	}
	return answer
}

// Compile returns the JSON of each source. Every third one has all its visits counted, as some exports do.
func Compile(t testing.TB, sources ...string) []string {
	t.Helper()
	request := struct {
		Sources   []string `json:"sources"`
		CountsAll []bool   `json:"countsAll"`
	}{Sources: sources}
	for i := range sources {
		request.CountsAll = append(request.CountsAll, i%3 == 2)
	}
	var stories []string
	for i, compiled := range ask[[]struct{ JSON, Error string }](t, request) {
		if compiled.Error != "" {
			t.Fatalf("inkjs cannot compile this story: %s\n%s", compiled.Error, sources[i])
		}
		stories = append(stories, compiled.JSON)
	}
	return stories
}

// A Game is the choices of one play, from 1, and its random results.
type Game struct {
	Choices []int `json:"choices"`
	Rolls   []int `json:"rolls"`
}

// A Play is some games of one compiled story.
type Play struct {
	Story string `json:"story"`
	Games []Game `json:"games"`
}

// A Result has a transcript for each game of a play, and the processor's time for all.
type Result struct {
	Transcripts []string
	Seconds     float64
}

// Run plays stories.
func Run(t testing.TB, plays ...Play) []Result {
	t.Helper()
	return ask[[]Result](t, map[string][]Play{"plays": plays})
}
