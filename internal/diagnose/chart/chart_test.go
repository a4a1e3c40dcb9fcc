package chart_test

import (
	"encoding/xml"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/clitest"
)

func TestGraphvizAcceptsEveryExample(t *testing.T) {
	testkit.Program(t, "dot")
	paths, _ := filepath.Glob("../../../examples/adventure/*.latch")
	for _, path := range paths {
		for _, rooms := range []string{"--map=false", "--map"} {
			if got := clitest.Run("", "chart", "--format", "svg", rooms, path); got.Code != 0 || !strings.Contains(got.Stdout, "</svg>") {
				t.Errorf("%s %s: %s", path, rooms, got.Stderr)
			}
		}
	}
}

const awkward = `room "a \"b\" \\N": "</script>&amp;" "Ключ|x"` + "\n" + `goal has "</script>&amp;"`

func TestNamesStayTextInSVG(t *testing.T) {
	testkit.Program(t, "dot")
	var texts []string
	for decoder := xml.NewDecoder(strings.NewReader(clitest.Run(awkward, "chart", "--format", "svg", "-").Stdout)); ; {
		token, err := decoder.Token()
		if err != nil {
			break
		}
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
	for _, want := range []string{`a "b" \N`, "</script>&amp;", "Ключ|x"} {
		if !slices.Contains(texts, want) {
			t.Errorf("%q is not among %q", want, texts)
		}
	}
}

func TestMermaidTellsNeededFromOptional(t *testing.T) {
	got := clitest.Run(awkward, "chart", "--format", "mermaid", "-").Stdout
	for _, want := range []string{`room0["a #34;b#34; #92;N"]`, `("#60;#47;script#62;#38;amp#59;"):::needed`, `("Ключ#124;x"):::optional`, "item0 --> goal"} {
		if !strings.Contains(got, want) {
			t.Errorf("%s is not in\n%s", want, got)
		}
	}
}

func TestAMissingDotIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if got := clitest.Run(awkward, "chart", "--format", "svg", "-"); got.Code != 2 || !strings.Contains(got.Stderr, "Graphviz") {
		t.Errorf("got %+v", got)
	}
}
