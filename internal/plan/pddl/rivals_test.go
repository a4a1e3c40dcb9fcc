package pddl_test

import (
	"strings"
	"testing"

	"github.com/latch/latch/internal/plan/pddl"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/internal/testkit/levels"
)

func TestARuleRulesOutJustTheEarlierOnesThatCouldBeUsed(t *testing.T) {
	domain, _, err := pddl.Export(t.Context(), task.Compile(levels.Start(t, `room a; room b; room c; goal at c
		action jump if at a and first sets first
		action jump if second sets second
		action jump if (at b or at c) and third sets third
		action jump if at c and fourth sets fourth
		action jump if fifth sets fifth`)), 1<<30)
	if err != nil {
		t.Fatal(err)
	}
	wants := []string{"", "first", "second", "second third", "first second third fourth"}
	for i, action := range strings.Split(domain, "(:action do-jump")[1:] {
		var ruledOut []string
		for flag := range strings.FieldsSeq("first second third fourth") {
			if strings.Contains(action, "(not (flag-"+flag+"))") {
				ruledOut = append(ruledOut, flag)
			}
		}
		if got := strings.Join(ruledOut, " "); got != wants[i] {
			t.Errorf("rule %d rules out %q, want %q", i+1, got, wants[i])
		}
	}
	if n := strings.Count(domain, "(:action do-jump"); n != len(wants) {
		t.Errorf("there are %d actions, want %d", n, len(wants))
	}
}
