package levels

import (
	"iter"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// Faults in a proof of safety hide at the border between safe and unsafe, and few random levels lie there.

// A Mutant is a small level, and the truth about it.
type Mutant struct {
	Text string
	*Graph
}

var word = regexp.MustCompile(`[\w-]+|<->|->`)

// Mutants yields levels by a random walk from one of [Mixed], an edit at a time. The walk moves on to each mutant
// that is safe where the last level had traps, or the other way round, and so keeps to the border. Each mutant is valid and has few states.
func Mutants(seed uint64, count int) iter.Seq[Mutant] {
	const mostStates, triesForEach = 400, 20
	return func(yield func(Mutant) bool) {
		random, text, other := rand.New(rand.NewPCG(seed, 8)), Mixed(seed), Mixed(seed+4)
		isSeen, wasSafe := map[string]bool{}, false
		for tries, found := 0, 0; found < count && tries < triesForEach*count; tries++ {
			mutant := mutate(random, text, other)
			if isSeen[mutant] {
				continue
			}
			isSeen[mutant] = true
			start, err := load(source(mutant))
			if err != nil {
				continue
			}
			g := ExploreUpTo(start, mostStates)
			if g == nil && found == 0 && tries >= 3 {
				return // the level is too large
			} else if g == nil {
				continue
			} else if found++; !yield(Mutant{mutant, g}) {
				return
			}
			if g.Distances()[0] > 0 && (g.IsSafe() != wasSafe || random.IntN(4) == 0) {
				text, wasSafe = mutant, g.IsSafe()
			}
		}
	}
}

// mutate edits one line, or brings in one of another level.
func mutate(random *rand.Rand, text, other string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return line == "" })
	pick := func(list []string) string { return list[random.IntN(len(list))] }
	// kin returns a word of the text that follows the same word as another does, and so is likely to be of its kind.
	kin := func(before string) string {
		words, found := word.FindAllString(text, -1), []string{"1"}
		for i := 1; i < len(words); i++ {
			if words[i-1] == before {
				found = append(found, words[i])
			}
		}
		return pick(found[min(1, len(found)-1):])
	}
	test := func() string {
		return pick([]string{"has " + kin("has"), "not has " + kin("has"), "at " + kin("room"), "not at " + kin("room"),
			"room " + kin("room") + " has " + kin("has"), "here has " + kin("has"), "carrying <= " + pick([]string{"1", "2"})})
	}
	i := random.IntN(len(lines))
	switch line := lines[i]; random.IntN(9) {
	case 0:
		lines = slices.Delete(lines, i, i+1)
	case 1:
		lines[i] = strings.NewReplacer("<->", "->", "->", "<->").Replace(line)
	case 2:
		lines = append(lines, pick(strings.Split(other, "\n")))
	case 3:
		lines = append(lines, pick([]string{"guard " + kin("has") + ": ", "guard drop " + kin("has") + ": ", "guard drop: ", "lock " + kin("room") + ": "})+test())
	case 4:
		lines = append(lines, pick([]string{"lose " + test() + " and " + test(), "door " + kin("room") + " -> " + kin("room") + " if " + test()}))
	case 5:
		lines[i] = strings.Replace(line, " if ", " if "+test()+pick([]string{" and ", " or "}), 1)
	default:
		if places := word.FindAllStringIndex(line, -1); len(places) > 1 {
			n := 1 + random.IntN(len(places)-1)
			lines[i] = line[:places[n][0]] + kin(line[places[n-1][0]:places[n-1][1]]) + line[places[n][1]:]
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
