package adventure

import "iter"

// Op says what a [Cond] tests.
type Op int8

// The operators, each with the fields that it reads.
const (
	Any     Op = iota // one of Args holds
	All               // all of Args hold
	Not               // Args[0] does not hold
	At                // the player is in Place
	Has               // Place holds at least N of Item
	Holds             // Place holds at least N items in all
	IsSet             // Flag is true
	Won               // the level has been won
	AtLeast           // N of Args hold
	Weighs            // the weight of what is held is at least N
	Plays             // the player is Who
	IsIn              // Who is in Place
	Leads             // the count of Item, held or on a counter, is at least N more than that of Other
)

// A Cond is a condition on a state. The zero Cond never holds.
type Cond struct {
	Op    Op
	Args  []Cond
	Place Room
	Item  Item
	Flag  Flag
	N     int
	Who   Character
	Other Item
	// Name is set on a defined condition, which is an All of one argument.
	Name string
}

// Negated returns the opposite condition.
func (c Cond) Negated() Cond {
	if c.Op == Not {
		return c.Args[0]
	}
	return Cond{Op: Not, Args: []Cond{c}}
}

// Tests yields each test within the condition, with true if it stands under an
// even number of Nots: if its holding can only help the condition to hold.
func (c Cond) Tests() iter.Seq2[Cond, bool] {
	return func(yield func(Cond, bool) bool) { c.walk(true, yield) }
}

func (c Cond) walk(wanted bool, yield func(Cond, bool) bool) bool {
	if c.Op > Not && c.Op != AtLeast {
		return yield(c, wanted)
	}
	for _, arg := range c.Args {
		if !arg.walk(wanted != (c.Op == Not), yield) {
			return false
		}
	}
	return true
}

// Meets reports whether a condition holds in the state.
func (s *State) Meets(c *Cond) bool { return (&referee{State: s}).meets(c) }

// A referee applies the rules to a state for one command, and counts the effort that takes.
type referee struct {
	*State
	effort int // the terms of conditions, the rules and the items that it has gone through
	// counted has what each counter that the command has touched was before it.
	counted []heap
	// overflow names a number that the command has taken past MaxNumber, or is "".
	overflow string
}

// effortPerWork is how much effort makes one unit of a run's budget. It takes
// about as long as a plain statement, and an ordinary command needs less.
const effortPerWork = 32

func (s *referee) meets(c *Cond) bool {
	s.effort++
	switch c.Op {
	case Any, All:
		decisive := c.Op == Any
		for i := range c.Args {
			if s.meets(&c.Args[i]) == decisive {
				return decisive
			}
		}
		return !decisive
	case AtLeast:
		need := c.N
		for i := 0; i < len(c.Args) && need > 0; i++ {
			if s.meets(&c.Args[i]) {
				need--
			}
		}
		return need <= 0
	case Weighs:
		return s.load >= c.N
	case Not:
		return !s.meets(&c.Args[0])
	case At:
		return s.at == c.Place
	case Has:
		return s.Count(c.Place, c.Item) >= c.N
	case Holds:
		return s.place(c.Place).size >= c.N
	case IsSet:
		return s.flags[c.Flag]
	case Won:
		return s.won
	case Plays:
		return s.playing == c.Who
	case IsIn:
		return s.RoomOf(c.Who) == c.Place
	case Leads:
		return s.Count(Inventory, c.Item)-s.Count(Inventory, c.Other) >= c.N
	}
	panic("adventure: unknown operator")
}

// failing returns the first check that does not hold, or nil.
func (s *referee) failing(checks []Check) *Check {
	for i := range checks {
		if !s.meets(&checks[i].Cond) {
			return &checks[i]
		}
	}
	return nil
}
