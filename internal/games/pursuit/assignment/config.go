// Package assignment reads and writes the formats of the programming assignment
// that the pursuit game comes from: its configuration file, and what its
// program prints. Those outputs are compared byte for byte, oddities included.
// The tests replay 83 traces of the two public suites that docs/pursuit.md names.
package assignment

import (
	"fmt"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/base/rulebook"
)

// A Config is a configuration file's values as they were written: unclamped,
// and with any cells that are repeated or outside the grid.
type Config struct {
	Rows, Columns    int
	Movers, Rounds   int
	Walls, FakeWalls []pursuit.Cell
	Sherlock, Watson pursuit.Detective
	Criminal         pursuit.Cell
}

// A field is one key of the file, and the part of a [Config] that it sets.
type field struct {
	key      string
	value    value
	optional bool
}

// fields returns the keys, in the order in which the assignment prints them.
func (c *Config) fields() []field {
	return []field{
		{key: "MAP_NUM_ROWS", value: number{&c.Rows, 1, pursuit.MaxSide}},
		{key: "MAP_NUM_COLS", value: number{&c.Columns, 1, pursuit.MaxSide}},
		{key: "MAX_NUM_MOVING_OBJECTS", value: number{&c.Movers, 0, pursuit.MaxMovers}},
		{key: "NUM_WALLS", value: length{&c.Walls}, optional: true},
		{key: "ARRAY_WALLS", value: cells{&c.Walls}, optional: true},
		{key: "NUM_FAKE_WALLS", value: length{&c.FakeWalls}, optional: true},
		{key: "ARRAY_FAKE_WALLS", value: cells{&c.FakeWalls}, optional: true},
		{key: "SHERLOCK_MOVING_RULE", value: rule{&c.Sherlock.Rule}},
		{key: "SHERLOCK_INIT_POS", value: position{&c.Sherlock.At}},
		{key: "SHERLOCK_INIT_HP", value: number{&c.Sherlock.HP, -maxInt, maxInt}},
		{key: "SHERLOCK_INIT_EXP", value: number{&c.Sherlock.EXP, -maxInt, maxInt}},
		{key: "WATSON_MOVING_RULE", value: rule{&c.Watson.Rule}},
		{key: "WATSON_INIT_POS", value: position{&c.Watson.At}},
		{key: "WATSON_INIT_HP", value: number{&c.Watson.HP, -maxInt, maxInt}},
		{key: "WATSON_INIT_EXP", value: number{&c.Watson.EXP, -maxInt, maxInt}},
		{key: "CRIMINAL_INIT_POS", value: position{&c.Criminal}},
		{key: "NUM_STEPS", value: number{&c.Rounds, 0, maxInt}},
	}
}

// The lines round the keys in the configuration string.
const opening, closing = "Configuration[", "]"

// String returns the assignment's configuration string, which [Parse] reads too.
func (c *Config) String() string {
	var b strings.Builder
	b.WriteString(opening + "\n")
	for _, f := range c.fields() {
		fmt.Fprintf(&b, "%s=%s\n", f.key, f.value)
	}
	return b.String() + closing + "\n"
}

// File returns the configuration as a file has it, which is without the counts of walls.
func (c *Config) File() string {
	var b strings.Builder
	for _, f := range c.fields() {
		if _, derived := f.value.(length); !derived {
			fmt.Fprintf(&b, "%s=%s\n", f.key, f.value)
		}
	}
	return b.String()
}

// Level returns the level that is configured. The file has no key for the stop rule.
func (c *Config) Level(stop pursuit.StopRule) *pursuit.Level {
	l := &pursuit.Level{
		Maze:     pursuit.Maze{Rows: c.Rows, Columns: c.Columns},
		Criminal: c.Criminal, Sherlock: c.Sherlock, Watson: c.Watson,
		Movers: c.Movers, Rounds: c.Rounds, Stop: stop,
	}
	for _, cell := range c.Walls {
		l.Maze.Add(cell, pursuit.Wall)
	}
	for _, cell := range c.FakeWalls {
		l.Maze.Add(cell, pursuit.FakeWall)
	}
	return l
}

// Start returns the chase before its first turn. A nil book is the standard one.
func (c *Config) Start(stop pursuit.StopRule, book *rulebook.Book) (*pursuit.State, error) {
	s, err := c.Level(stop).Start()
	if err == nil && book != nil {
		err = s.Do(rulebook.Restart{Book: book}, &engine.Step{})
	}
	return s, err
}
