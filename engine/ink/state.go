package ink

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
)

// A Setup is a story with all that the game around it decides. It must not change once it has been started.
type Setup struct {
	Story *Story
	Seed  uint64
	// Externals has what each function of the host game may return. One that is left out falls back on the story's own.
	Externals map[string][]Value
	// Goal, if set, says which endings are a success.
	Goal func(*State) bool
}

// A State is a story that waits for a choice, or is over.
type State struct {
	setup *Setup
	story *Story

	globals  []Value
	counters []int32
	turn     int32 // how many choices have been made
	stack    []Value

	// The thread that runs.
	frames      []frame
	temps       []temp
	at, address int32 // of the last instruction, and of the next
	from        int32 // the container of the last

	waiting, choices []fork
	frameStore       []frame
	tempStore        []temp

	out     []piece
	strings []int32 // where each open string starts in out
	glues   int     // how many are in out

	status status
	fault  string
	steps  int // that have not been paid for

	random    rand.PCG // until the story sets a seed
	generator generator
	rolls     []int // that a script has given, and the story has not used yet
	drawn     []int // in this turn
	isPinned  bool  // a script has given rolls

	// These are set only in a search.
	space       *Space
	coverage    *Coverage
	follows     *precision // of the search whose rolls are being played, which lack those of the shuffles that it passes over
	constraints *constraints
	blur        Value // what has been left out of the string that is being made
}

type status uint8

const (
	running status = iota
	choosing
	ended
	failed
	misrolled // a script's roll does not fit
	abandoned // a search cannot go on from here, or need not
)

// mostSteps is how many instructions a turn may take if its caller sets no budget.
const mostSteps = 20_000_000

// Start plays a story up to its first choice.
func (u *Setup) Start() (*State, error) {
	_, unbound := u.Story.Externals()
	for _, name := range unbound {
		if len(u.Externals[name]) == 0 {
			return nil, errors.New("the story calls the external function " + name + ", which has no fallback and no values")
		}
	}
	s := &State{}
	return s, s.open(u, u.Seed, nil, s.within(mostSteps))
}

// open sets the global variables, and plays the story's opening.
func (s *State) open(u *Setup, seed uint64, rolls []int, spend func(int) error) error {
	st := u.Story
	*s = State{setup: u, story: st, globals: make([]Value, len(st.globals)), counters: make([]int32, st.counters), rolls: rolls, space: s.space, coverage: s.coverage, follows: s.follows, constraints: s.constraints}
	s.random.Seed(seed, 0)
	for _, clock := range st.clocks[1:] {
		s.counters[clock] = never
	}
	for _, address := range []int32{st.setUp, 0} {
		if address == none || s.status == failed || s.status == misrolled || s.status == abandoned {
			continue
		}
		s.frames, s.temps, s.waiting, s.choices, s.address, s.from = []frame{{}}, nil, nil, nil, address, none
		if err := s.run(spend); err != nil {
			return err
		}
	}
	return nil
}

// Take takes one of the choices, from 0, and plays the turn. Spend is told of the instructions, and may end it with an error.
// Unlike [State.Do] it checks nothing, and is for searches.
func (s *State) Take(i int, spend func(int) error) error {
	s.turn++
	for _, clock := range s.story.clocks {
		s.tick(clock)
	}
	s.out, s.strings, s.glues, s.drawn, s.blur = s.out[:0], s.strings[:0], 0, s.drawn[:0], Value{}
	s.take(i)
	return s.run(spend)
}

// Clone returns a copy.
func (s *State) Clone() engine.State {
	c := &State{}
	c.copyFrom(s)
	return c
}

// copyFrom makes a state a copy of another, in the memory that it has.
func (s *State) copyFrom(from *State) {
	old := *s
	*s = *from
	s.globals, s.counters = append(old.globals[:0], from.globals...), append(old.counters[:0], from.counters...)
	s.stack, s.frames, s.temps = append(old.stack[:0], from.stack...), append(old.frames[:0], from.frames...), append(old.temps[:0], from.temps...)
	s.waiting, s.choices = append(old.waiting[:0], from.waiting...), append(old.choices[:0], from.choices...)
	s.frameStore, s.tempStore = append(old.frameStore[:0], from.frameStore...), append(old.tempStore[:0], from.tempStore...)
	s.out, s.strings, s.drawn = append(old.out[:0], from.out...), append(old.strings[:0], from.strings...), append(old.drawn[:0], from.drawn...)
}

// Story returns the story that is being played.
func (s *State) Story() *Story { return s.story }

// Turns returns how many choices have been made.
func (s *State) Turns() int { return int(s.turn) }

// Ended reports whether the story has come to an ending.
func (s *State) Ended() bool { return s.status == ended }

// Fault returns the run-time error that has stopped the story, or "".
func (s *State) Fault() string { return s.fault }

// Point returns where the story has ended or failed, or else its first choice.
func (s *State) Point() Point {
	if s.status == choosing {
		return Point(s.choices[0].address)
	}
	return Point(s.at)
}

// Place returns the stitch or knot in which the story has stopped. Among choices, that is where the last one is written,
// since those of threads come before it.
func (s *State) Place() Place {
	if s.status == choosing {
		return s.story.Section(Point(s.choices[len(s.choices)-1].address))
	}
	return s.story.Section(Point(s.at))
}

// Drawn returns the random results since the last choice, as [Roll] takes them. The caller must not change them.
func (s *State) Drawn() []int { return s.drawn }

// IsOpen reports whether nothing has been decided yet: no choice has been made, and no roll given.
func (s *State) IsOpen() bool { return s.turn == 0 && !s.isPinned }

// A Choice is one that the player has.
type Choice struct {
	Text  string
	Tags  []string
	Point Point
}

// Offered returns how many choices the player has.
func (s *State) Offered() int {
	if s.status != choosing {
		return 0
	}
	return len(s.choices)
}

// ChoicePoint returns where one of the choices, from 0, is written.
func (s *State) ChoicePoint(i int) Point { return Point(s.choices[i].address) }

// Choices returns the choices that the player has.
func (s *State) Choices() []Choice {
	choices := make([]Choice, s.Offered())
	for i := range choices {
		f := &s.choices[i]
		choices[i] = Choice{strings.Trim(f.start+f.own, " \t"), f.tags, Point(f.address)}
	}
	return choices
}

// ChoiceTexts returns the text of each choice.
func (s *State) ChoiceTexts() (texts []string) {
	for _, choice := range s.Choices() {
		texts = append(texts, choice.Text)
	}
	return texts
}

// Text returns the lines since the last choice, without their tags.
func (s *State) Text() string {
	var texts []string
	for _, line := range s.Lines() {
		if line.Text != "" {
			texts = append(texts, line.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// Visits returns the read count of a place.
func (s *State) Visits(p Place) int {
	if count := s.story.containers[p].count; count != none {
		return int(s.counters[count] & mostCount)
	}
	return 0
}

// Global returns the value of one of [Story.Globals]. A fraction and a divert target are words.
func (s *State) Global(i int) engine.Value {
	switch v := s.globals[i]; {
	case v.kind == kindVoid:
		return engine.Value{}
	case v.kind == kindBool:
		return engine.Bool(v.n != 0)
	case (v.isNumber() || v.kind == kindAtLeast) && v.n == math.Trunc(v.n) && math.Abs(v.n) <= 1<<53:
		return engine.Number(int(v.n))
	case v.kind == kindList:
		return engine.Sorted(s.story.itemNames(v)...)
	case v.kind == kindTarget:
		t := &s.story.targets[int(v.n)]
		if t.named != none && s.story.isLabel(t.named) {
			return engine.Word(s.story.Name(Place(t.named)))
		}
		return engine.Word(t.path)
	default:
		return engine.Word(s.story.text(v))
	}
}

// OwnFacts names the facts that come before the story's variables.
var OwnFacts = [...]string{"text", "choices", "ended", "error"}

// FactName returns the name of a variable's fact. One that has the name of another fact, here or in a script, gets "var" before it.
func FactName(global string) string {
	others := [...]string{"steps", "refused", "reason", "visited", "visits", "var", "winnable", "shortest", "safe", "can"}
	if key := strings.ToLower(global); slices.Contains(OwnFacts[:], key) || slices.Contains(others[:], key) {
		return "var " + global
	}
	return global
}

// Facts returns the text, the choices, how the story has stopped, and the global variables.
func (s *State) Facts() []engine.Fact {
	var text engine.Value
	if lines := s.Text(); lines != "" {
		text = engine.Word(lines)
	}
	facts := make([]engine.Fact, 0, len(OwnFacts)+s.story.declared)
	for i, v := range [...]engine.Value{text, engine.List(s.ChoiceTexts()...), engine.Bool(s.Ended()), engine.Bool(s.status == failed)} {
		facts = append(facts, engine.Fact{Name: OwnFacts[i], Value: v})
	}
	for i, name := range s.story.Globals() {
		facts = append(facts, engine.Fact{Name: FactName(name), Value: s.Global(i)})
	}
	return facts
}

// Outcome is ended, error or unfinished. An ending is a success unless it misses the goal.
func (s *State) Outcome() engine.Outcome {
	switch s.status {
	case ended:
		return engine.Outcome{Name: "ended", Success: s.setup.Goal == nil || s.setup.Goal(s)}
	case failed:
		return engine.Outcome{Name: "error"}
	}
	return engine.Outcome{Name: "unfinished"}
}

// Telling returns what a player reads: the lines with their tags, and then the choices or how the story has stopped.
func (s *State) Telling() (told []string) {
	tagged := func(text string, tags []string) string {
		for _, tag := range tags {
			text += " # " + tag
		}
		return strings.TrimSpace(text)
	}
	for _, line := range s.Lines() {
		if !line.isBlank() {
			told = append(told, tagged(line.Text, line.Tags))
		}
	}
	for i, choice := range s.Choices() {
		told = append(told, strconv.Itoa(i+1)+": "+tagged(choice.Text, choice.Tags))
	}
	if s.status == failed {
		told = append(told, "Error: "+s.fault+".")
	} else if s.status == ended {
		told = append(told, "The end.")
	}
	return told
}

// Fingerprint returns a text that is the same for two states of one setup only if a [Space] and its goal find the same in both.
func (s *State) Fingerprint() string {
	s = s.Clone().(*State) // in which every empty list is nil
	g := s.generator
	return fmt.Sprintf(strings.Repeat("%#v,", 16), s.globals, s.counters, s.stack, s.choices, s.frameStore, s.tempStore, s.out, s.drawn, s.status, s.at, s.IsOpen(),
		g.isSeeded, g.seed, g.last, g.count, newConstraints(g.history).rolls)
}
