package classic_test

import (
	"strings"
	"testing"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/adventure/classic"
	"github.com/latch/latch/interp"
)

// FuzzScript checks that arguments, here parted by commas, are refused or give a script with no errors.
func FuzzScript(f *testing.F) {
	f.Add("YZ,,,,,,,,,,1,YZJ,2,PY,PZ,CYZ,G9")
	f.Add("j, ,,,,,,,,,00,09,pj,G009,CAA")
	f.Add(",,,,,,,,,,9,-1")
	f.Fuzz(func(t *testing.T, args string) {
		script, err := classic.Script(strings.Split(args, ","))
		if err != nil {
			return
		}
		if _, err := interp.Load(&grammar.Source{Text: script}, interp.Config{}); err != nil {
			t.Fatalf("%v in\n%s", err, script)
		}
	})
}
