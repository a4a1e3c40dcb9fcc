package story

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/latch/latch/engine/ink"
	"github.com/latch/latch/internal/plan/budget"
)

// How much work goes into each try, before the search is given the rest.
const (
	glance      = 2 * budget.Millisecond
	firstSearch = 250 * budget.Millisecond
	sampling    = 400 * budget.Millisecond
	briefly     = 800 * budget.Millisecond
	shortening  = 50 * budget.Millisecond
)

// explore grows the graph until there is enough. If that takes long, it plays at random in between.
func (x *Search) explore(b *budget.Budget, isEnough func() bool) error {
	if x.grow(b.Within(firstSearch), isEnough) == nil {
		return nil
	}
	x.sample(b.Within(sampling), isEnough)
	return x.grow(b.Part(), isEnough)
}

// A Found is a stop, with a way there.
type Found struct {
	Stop
	Way Way
	// IsShortest says that no way there has fewer choices.
	IsShortest bool
}

// found returns the stops of some kinds to which a consistent way is known, the nearest first. The error says that it has left some out.
// The bound is the fewest choices of a way that it has turned down.
func (x *Search) found(b *budget.Budget, most int, kinds ...Kind) (all []Found, bound int, err error) {
	stops, refused := maps.Clone(x.stops), map[Stop]int{}
	if bound = math.MaxInt; slices.Contains(kinds, Loop) {
		maps.Copy(stops, x.loops(b))
	}
	for _, stop := range slices.SortedFunc(maps.Keys(stops), func(a, b Stop) int { return cmp.Compare(stops[a], stops[b]) }) {
		if !slices.Contains(kinds, stop.Kind) || len(all) >= most {
			continue
		}
		first := x.wayTo(stops[stop])
		if way := x.consistent(b, first, stop); way != nil {
			all = append(all, Found{stop, way, x.isComplete() || stop.Kind != Loop && way.Choices() <= x.covered()+1})
		} else {
			refused[stop], bound = first.Choices(), min(bound, first.Choices())
		}
	}
	if len(refused) > 0 {
		const enough = 1000
		x.sample(b.Within(shortening), func() bool { return x.games >= enough }) // random plays are consistent
	}
	for _, stop := range slices.SortedFunc(maps.Keys(x.sampled), func(a, b Stop) int { return cmp.Or(len(x.sampled[a].way)-len(x.sampled[b].way), compareStops(a, b)) }) {
		fewest, isRefused := refused[stop]
		if !isRefused && (!slices.Contains(kinds, stop.Kind) || stops[stop] != 0 || len(all) >= most) {
			continue
		}
		if way := x.consistent(b, x.shorten(b.Within(shortening), stop), stop); way != nil {
			all = append(all, Found{stop, way, way.Choices() <= x.covered()+1 && (!isRefused || way.Choices() == fewest)})
			delete(refused, stop)
		} else {
			refused[stop] = fewest
		}
	}
	if slices.SortStableFunc(all, func(a, b Found) int { return len(a.Way) - len(b.Way) }); len(refused) > 0 {
		err = ErrInconsistent
	}
	return all[:min(most, len(all))], bound, err
}

func compareStops(a, b Stop) int {
	return cmp.Or(cmp.Compare(a.Point, b.Point), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Place, b.Place), cmp.Compare(a.Fault, b.Fault))
}

// counter returns a quick way to count the known stops that pass a test.
func (x *Search) counter(inGraph bool, counts func(Kind) bool) func() int {
	known, n := [3]int{-1}, 0
	return func() int {
		if now := [...]int{len(x.stops), len(x.sampled), x.restarts}; now != known {
			known, n = now, 0
			for stop := range x.stops {
				if counts(stop.Kind) {
					n++
				}
			}
			for stop := range x.sampled {
				if !inGraph && counts(stop.Kind) && x.stops[stop] == 0 {
					n++
				}
			}
		}
		return n
	}
}

func isWin(k Kind) bool { return k == Win }

// Winnable reports whether some choices and rolls reach the goal.
func (x *Search) Winnable(b *budget.Budget) (bool, error) {
	wins := x.counter(false, isWin)
	isEnough := func() bool { return wins() > 0 }
	x.sample(b.Within(glance), isEnough)
	err := x.explore(b, isEnough)
	isWinnable, doubt := x.hasWin(b)
	return isWinnable, cmp.Or(err, doubt)
}

// hasWin reports whether a consistent way to a win is known. The error says that only others are.
func (x *Search) hasWin(b *budget.Budget) (bool, error) {
	if !x.start.Story().SetsSeed() {
		return x.counter(false, isWin)() > 0, nil
	}
	wins, _, err := x.found(b, 1, Win)
	if len(wins) > 0 {
		return true, nil
	}
	return false, err
}

// A Solution is the best win that is known.
type Solution struct {
	Way Way // nil if there is none
	// Bound is a number of choices that no win is shorter than.
	Bound int
}

// Shortest looks for a win with the fewest choices. With an error it has the best that it has found.
func (x *Search) Shortest(b *budget.Budget) (Solution, error) {
	wins := x.counter(true, isWin)
	err := x.explore(b.Share(0.95), func() bool { return wins() > 0 })
	best := x.Best(b)
	if best.Way != nil && best.Way.Choices() <= best.Bound {
		return best, nil
	} else if err == nil && wins() > 0 && len(x.stalled) == 0 {
		err = ErrInconsistent
	} else if err == nil && len(x.stalled) > 0 {
		err = ink.ErrEndless // a turn that has been stopped might have led to a shorter one
	}
	return best, err
}

// Best returns the best win that the questions so far have found.
func (x *Search) Best(b *budget.Budget) Solution {
	wins, bound, _ := x.found(b, 1, Win)
	best := Solution{Bound: min(bound, x.covered()+1)}
	if len(wins) > 0 {
		best.Way, best.Bound = wins[0].Way, min(best.Bound, wins[0].Way.Choices())
	}
	return best
}

// Safety is what is known of the ways to get stuck.
type Safety struct {
	Traps                    []Found
	IsWinnable, IsUnwinnable bool // neither, if that is unknown
	// IsComplete says that there are no other traps. Doubt is [ErrInconsistent] if one has been left out.
	IsComplete bool
	Doubt      error
	// Covered is the number of choices up to which every error has been found.
	Covered int
	Stall   *Stall
}

// Traps looks for up to so many errors, endings that miss the goal, and loops with no way out.
// There is an error only if it has neither found one, nor proved that there is none.
// Unless it is patient, it does little more once it has found one.
func (x *Search) Traps(b *budget.Budget, most int, isPatient bool) (Safety, error) {
	traps, loops, nextLook := x.counter(false, func(k Kind) bool { return k != Win }), 0, 1024
	began := b.Spent()
	err := x.explore(b.Share(0.85), func() bool {
		if len(x.nodes) > nextLook {
			loops, nextLook = len(x.loops(b)), 4*len(x.nodes)
		}
		// A small story is finished even so, which makes its list the same however it is searched.
		found := traps() + loops
		return x.games > 0 && found >= most || !isPatient && found > 0 && b.Spent()-began > briefly
	})
	found, bound, doubt := x.found(b, most+1, Error, Missed, Loop)
	isWinnable, winDoubt := x.hasWin(b)
	s := Safety{Traps: found, IsWinnable: isWinnable, Doubt: doubt, Covered: max(0, min(x.covered(), bound-1))}
	s.IsUnwinnable, s.IsComplete = x.isComplete() && !isWinnable && winDoubt == nil, x.isComplete() && doubt == nil && len(found) <= most
	if x.stall != nil {
		if way := x.consistent(b, x.stall.Way, Stop{}); way != nil {
			s.Stall = &Stall{way, x.stall.Err}
		}
	}
	if len(s.Traps) > most {
		s.Covered = max(0, min(s.Covered, s.Traps[most].Way.Choices()-1))
	}
	if s.Traps = s.Traps[:min(most, len(s.Traps))]; len(s.Traps) > 0 {
		return s, nil
	} else if err = cmp.Or(err, doubt, winDoubt); err == nil && !x.isComplete() {
		err = budget.ErrEffort
	} else if err == nil {
		err = x.checkSeeds(b)
		s.IsComplete = s.IsComplete && err == nil
	}
	return s, err
}

// A Survey is what plays can meet.
type Survey struct {
	// Endings has the wins, and the endings that miss the goal.
	Endings    []Found
	IsWinnable bool
	// Coverage has what some play has met, consistent or not: see [Search.Confirm]. Without an error, no play meets anything else.
	*ink.Coverage
}

// Survey goes through every play.
func (x *Search) Survey(b *budget.Budget) (Survey, error) {
	const mostEndings = 1000
	err := x.explore(b.Share(0.9), func() bool { return false })
	s := Survey{Coverage: x.space.Coverage}
	var doubt error
	s.Endings, _, doubt = x.found(b, mostEndings, Win, Missed)
	if s.IsWinnable, _ = x.hasWin(b); doubt == nil && x.start.Story().SetsSeed() {
		_, _, doubt = x.found(b, mostEndings, Error, Loop) // the coverage has the ways to these too
	}
	if err == nil && x.isCut {
		whole := New(x.start, Ended())
		err = whole.explore(b.Share(0.9), func() bool { return false })
		endings, _, other := whole.found(b, mostEndings, Win)
		s.Endings, s.Coverage, doubt = endings, whole.Coverage(), cmp.Or(doubt, other)
		for i, ending := range s.Endings {
			if !slices.ContainsFunc(Play(x.start, ending.Way.Commands(x.start)), x.goal.Holds) {
				s.Endings[i].Kind = Missed
			}
		}
	}
	return s, cmp.Or(err, doubt)
}

// Fatal returns the index of the first of a play's states from which the goal is out of reach, or -1 if there is none.
func Fatal(b *budget.Budget, states []*ink.State, goal ink.Goal) (int, error) {
	if slices.ContainsFunc(states, goal.Holds) {
		return -1, nil
	}
	// The states up to open are winnable, and those from lost on are not. The fatal one is seldom far from the end.
	open, lost := -1, len(states)
	for stride := 1; lost-open > 1; stride *= 2 {
		i := max(lost-stride, (open+lost)/2)
		b.Spend(glance)
		if isWinnable, err := New(states[i], goal).Winnable(b); isWinnable {
			open = i
		} else if err != nil {
			return 0, err
		} else {
			lost = i
		}
	}
	if lost == len(states) {
		return -1, nil
	}
	return lost, nil
}
