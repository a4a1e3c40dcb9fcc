package live

import (
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/interp"
)

// isScenario reports whether a play is a scenario just as it is written.
func (p Play) isScenario() bool { return p.Scenario != "" && len(p.Commands) == 0 }

func (p Play) equal(q Play) bool {
	return p.Scenario == q.Scenario && p.Opening == q.Opening && slices.Equal(p.Commands, q.Commands)
}

// parts returns the texts to play. The empty one stands for the scenario's own statements.
func (p Play) parts() []string {
	if p.isScenario() {
		return []string{""}
	}
	return p.Commands
}

// fit returns the play for another version of the script. A scenario that is gone gives way to the first, or to the level's start.
// Commands are always kept.
func (p Play) fit(program *interp.Program) Play {
	switch scenarios, start := program.Scenarios(), p.start(program); {
	case p.isScenario() && start == "" && len(scenarios) > 0:
		return Play{Scenario: scenarios[0]}
	case p.isScenario():
		return Play{Scenario: start}
	case start != "":
		p.Scenario, p.Opening = start, openingOf(program, start)
	}
	return p
}

// start returns the scenario at whose start the play begins in a version of the script, or "" for the level's start.
func (p Play) start(program *interp.Program) string {
	scenarios := program.Scenarios()
	if slices.Contains(scenarios, p.Scenario) {
		return p.Scenario
	}
	if p.Opening != "" {
		for _, scenario := range scenarios {
			if openingOf(program, scenario) == p.Opening {
				return scenario
			}
		}
	}
	return ""
}

// openingOf returns the words after a scenario's name that say where it starts, such as "after intro".
func openingOf(program *interp.Program, scenario string) string {
	file := program.Syntax()
	for stmt := range file.Block.All() {
		if node, ok := file.Node(stmt).(*grammar.Scenario); ok && node.Name.Key() == name.Key(scenario) {
			return strings.Trim(file.Span(stmt).Text()[node.Name.End:], " \t:")
		}
	}
	return ""
}
