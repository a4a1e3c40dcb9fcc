package task

// mostCases is the greatest max of a counter whose comparisons are written out, so that every search knows them.
const mostCases = 64

// leads returns the formula that the count of one item is at least n more than that of another.
func (c compiler) leads(item, other Item, n int) *Formula {
	switch {
	case item == other:
		return Const(n <= 0)
	case n <= 0:
		return c.leads(other, item, 1-n).Not()
	}
	lead := Test{Var: Var{Kind: Lead, Item: item, Other: other}, N: n}
	if most, mostOther := c.Items[item].Max, c.Items[other].Max; min(most, mostOther) <= mostCases {
		return lead.Cases(most, mostOther)
	}
	return lead.Formula()
}

// Cases writes out a test of a Lead as tests of its two counts, which have bounds.
func (t Test) Cases(most, mostOther int) *Formula {
	var cases []*Formula
	for n := 0; n <= min(mostOther, most-t.N); n++ {
		cases = append(cases, And(Holding(t.Item, n+t.N), Or(Const(n == mostOther), Holding(t.Other, n+1).Not())))
	}
	if t.Negated {
		return Or(cases...).Not()
	}
	return Or(cases...)
}

// IsCompared reports whether the exact count of an item matters however large it is, because it is held against another.
func (t *Task) IsCompared(item Item) bool {
	if t.Features&(Comparisons|Caps) == 0 {
		return false
	}
	for i, kind := range t.Items {
		if kind.Cap != nil && (Item(i) == item || *kind.Cap == item) {
			return true
		}
	}
	for test := range t.Tests() {
		if test.Kind == Lead && (test.Item == item || test.Other == item) {
			return true
		}
	}
	return false
}
