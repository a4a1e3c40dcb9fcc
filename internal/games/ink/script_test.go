package ink_test

import (
	"strings"
	"testing"

	"github.com/latch/latch/examples"
	"github.com/latch/latch/internal/testkit/clitest"
	"github.com/latch/latch/internal/testkit/inkjs"
)

func TestMain(m *testing.M) { clitest.Main(m) }

func TestScripts(t *testing.T) { clitest.Scripts(t) }

func TestTheExampleIsWhatItsSourceCompilesTo(t *testing.T) {
	source, _ := examples.FS.ReadFile("ink/lighthouse.ink")
	want := inkjs.Compile(t, string(source))[0]
	for _, file := range []string{"ink/lighthouse.ink.json", "ink/lighthouse.latch"} {
		if text, _ := examples.FS.ReadFile(file); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks\n%s", file, want)
		}
	}
}
