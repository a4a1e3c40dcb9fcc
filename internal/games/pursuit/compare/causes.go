package compare

import (
	"cmp"
	"context"
	"slices"
)

// A Cause is what a program is likely to get wrong.
type Cause struct {
	Rule    string `json:"rule"`
	Reading string `json:"reading,omitempty"` // what it does instead, if that is known
	Flag    string `json:"flag,omitempty"`    // which accepts that, if the rule is disputed
}

func (r reading) cause() Cause { return Cause{r.rule.name, r.text, r.flag} }

func (c Cause) String() string {
	if c.Flag != "" {
		return "disputed: " + c.Reading + " (" + c.Flag + ")"
	}
	return cmp.Or(c.Reading, c.Rule)
}

// A failure is one difference in a case. A missing output has none.
type failure struct {
	of *Case
	*Difference
}

// isFirst reports whether it is its case's first difference, and was not found behind another.
func (f failure) isFirst() bool { return f.Difference == f.of.Finding.Logic }

// A group is the failures that have one cause.
type group struct {
	Cause
	failures []failure
}

// numbers returns those of the group's cases, in order.
func (g *group) numbers() (numbers []string) {
	for _, f := range g.failures {
		numbers = append(numbers, f.of.Number)
	}
	slices.SortFunc(numbers, byValue)
	return slices.Compact(numbers)
}

// A suspect is a possible cause of a failure. Unless it is a reading, it has only a rule.
type suspect struct {
	explanation
	remote bool // it counts only if it is a closer suspect in another failure
	hinted bool // some reading of this rule, if not quite theirs, gets past the failure
}

// findCauses sorts the failures by cause.
//
// One failure may have several possible causes, such as a fight and the item used after it. A bug shows
// up in all of its failures, while the bystanders vary. So the cause that most of the failures share takes
// them all. If it is a reading, they are compared again by that, so that one bug does not hide the next.
func (s *Suite) findCauses(ctx context.Context) {
	var open []failure
	for i := range s.Cases {
		switch one := &s.Cases[i]; {
		case one.Status() == Missing:
			s.blame(Cause{Rule: "there is no output"}, failure{of: one})
		case one.Finding != nil && one.Finding.Layout != nil:
			s.blame(Cause{Rule: layoutRule.name}, failure{one, one.Finding.Layout})
		}
		if one := &s.Cases[i]; one.Status() == Different {
			open = append(open, failure{one, one.Finding.Logic})
		}
	}
	var found []group
	check, refuted, explained := s.tests.check, map[string]bool{}, map[*Case]bool{}
	for len(open) > 0 && ctx.Err() == nil {
		suspects := make([][]suspect, len(open))
		for i, f := range open {
			suspects[i] = s.suspects(f, refuted)
		}
		likeliest, tied := vote(suspects)
		if likeliest.change != nil {
			check = check.with(likeliest.reading)
			refuted[likeliest.text] = true // so that it is taken up only once
		}
		g, rest := group{Cause: likeliest.cause()}, []failure(nil)
		for i, f := range open {
			if !slices.ContainsFunc(suspects[i], func(e suspect) bool { return e.cause() == g.Cause }) {
				rest = append(rest, f)
				continue
			}
			g.failures = append(g.failures, f)
			if likeliest.change == nil {
				continue
			}
			switch again, err := f.of.compare(check); {
			case err != nil:
			case again == nil || again.Logic == nil:
				explained[f.of] = true
			case again.Logic.line > f.line:
				rest = append(rest, failure{f.of, again.Logic})
			}
		}
		if tied && g.Flag == "" {
			g.Reading = "" // the tests do not tell it from another
		}
		found, open = append(found, g), rest
	}
	s.name(found, explained)
}

// name blames the groups that were found. The explained cases are those that their readings match to the end.
func (s *Suite) name(found []group, explained map[*Case]bool) {
	// A reading that leaves most of its cases wrong, or others of its rule, only resembles the bug. So just the rule is named.
	resembles := func(g group) bool {
		left := slices.DeleteFunc(slices.Clone(g.failures), func(f failure) bool { return explained[f.of] })
		return g.Reading == "" || 2*len(left) > len(g.failures)
	}
	// If the comparison by a reading fails just once or twice, for no known cause, that is likelier the same bug than another.
	echoes := func(g group) bool {
		return g.Reading == "" && len(g.failures) <= 2 && !slices.ContainsFunc(g.failures, failure.isFirst)
	}
	echoed := map[*Case]bool{}
	for _, g := range found {
		for _, f := range g.failures {
			echoed[f.of] = echoed[f.of] || echoes(g)
		}
	}
	for _, g := range slices.DeleteFunc(slices.Clone(found), echoes) {
		doubtful := slices.ContainsFunc(g.failures, func(f failure) bool { return echoed[f.of] })
		if resembles(g) || g.Flag == "" && doubtful || g.Flag == "" && slices.ContainsFunc(found, func(other group) bool { return other.Rule == g.Rule && resembles(other) }) {
			g.Cause = Cause{Rule: g.Rule}
		}
		s.blame(g.Cause, g.failures...)
	}
	slices.SortStableFunc(s.groups, func(a, b *group) int { return len(b.numbers()) - len(a.numbers()) })
}

func (s *Suite) blame(cause Cause, failures ...failure) {
	i := slices.IndexFunc(s.groups, func(g *group) bool { return g.Cause == cause })
	if i < 0 {
		i, s.groups = len(s.groups), append(s.groups, &group{Cause: cause})
	}
	s.groups[i].failures = append(s.groups[i].failures, failures...)
}

// suspects returns the possible causes of a failure. There is at least one.
func (s *Suite) suspects(f failure, refuted map[string]bool) (all []suspect) {
	if f.lookalike != "" {
		other := rule{name: "another kind of output; compare it with " + f.lookalike}
		return []suspect{{explanation: explanation{reading: reading{rule: other}}}}
	}
	for i, e := range slices.Concat(f.better, f.remote) {
		if _, known := refuted[e.text]; !known {
			refuted[e.text] = s.refutes(e.reading)
		}
		if !refuted[e.text] {
			all = append(all, suspect{explanation: e, remote: i >= len(f.better)})
		}
	}
	// A reading may fit by chance, so the rules stay in the running.
	outranked := all != nil && f.field.part != empty
	add := func(r rule, remote bool) {
		if !slices.ContainsFunc(all, func(e suspect) bool { return e.cause() == Cause{Rule: r.name} }) {
			hinted := f.field.part != empty && slices.ContainsFunc(f.better, func(e explanation) bool { return e.rule == r })
			all = append(all, suspect{explanation{reading: reading{rule: r}}, remote && !hinted || outranked, hinted})
		}
	}
	for _, r := range f.rules() {
		add(r, false)
	}
	for _, r := range f.remoteRules() {
		add(r, true)
	}
	return all
}

// refutes reports whether a reading would get a turn wrong that the program has right, in any test.
func (s *Suite) refutes(r reading) bool {
	ours := s.tests.check
	other := ours.with(r)
	return slices.ContainsFunc(s.Cases, func(one Case) bool {
		if one.Status() == Different {
			turns := one.Finding.Logic.agreed
			return other.digestUpTo(one.config, turns) != ours.digestUpTo(one.config, turns)
		}
		return (one.Status() == Same || one.Status() == LayoutOnly) && s.tests.catches(one.Test, r)
	})
}

// vote returns the suspect that the most failures have. Of several, it is the one that explains the most of their outputs.
func vote(suspects [][]suspect) (likeliest suspect, tied bool) {
	type tally struct{ failures, whole, lines, hints int }
	tallies, all := map[Cause]*tally{}, []suspect(nil)
	for _, e := range slices.Concat(suspects...) {
		if tallies[e.cause()] == nil {
			tallies[e.cause()] = &tally{}
		}
		if !e.remote {
			all = append(all, e)
		}
		t := tallies[e.cause()]
		if e.hinted {
			t.hints++
		}
		if t.failures++; e.until == wholly {
			t.whole++
		} else {
			t.lines += e.until
		}
	}
	likeliest = slices.MaxFunc(all, func(a, b suspect) int {
		x, y := tallies[a.cause()], tallies[b.cause()]
		return cmp.Or(x.failures-y.failures, x.whole-y.whole, x.lines-y.lines, x.hints-y.hints)
	})
	return likeliest, slices.ContainsFunc(all, func(e suspect) bool {
		return e.cause() != likeliest.cause() && *tallies[e.cause()] == *tallies[likeliest.cause()]
	})
}
