package levels

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// The generators have habits, such as a start with nothing of use in the bag. A twist breaks one, by an edit of the text.

var (
	heldItem  = regexp.MustCompile(`\bhas ([a-z]\w*)`)
	startLine = regexp.MustCompile(`(?m)^(start \w+)( with)?`)
	bagLine   = regexp.MustCompile(`(?m)^capacity \d+\n`)
)

// twist returns a level with one to three twists, or the level as it is if they have made it invalid.
func twist(text string, seed uint64) string {
	random, twisted := rand.New(rand.NewPCG(seed, 7)), text
	var items []string
	for _, match := range heldItem.FindAllStringSubmatch(text, -1) {
		items = append(items, match[1])
	}
	if items = slices.Compact(items); len(items) == 0 {
		return text
	}
	item := func() string { return items[random.IntN(len(items))] }
	// ask replaces one test of an item. In the form, $0 is that test.
	ask := func(form string) {
		places := heldItem.FindAllStringIndex(twisted, -1)
		at := places[random.IntN(len(places))]
		twisted = twisted[:at[0]] + strings.ReplaceAll(form, "$0", twisted[at[0]:at[1]]) + twisted[at[1]:]
	}
	for range 1 + random.IntN(3) {
		switch random.IntN(7) {
		case 0, 1:
			twisted = startLine.ReplaceAllString(strings.ReplaceAll(twisted, " with pass", " with"), "$1 with pass")
			ask("($0 or has pass)")
		case 2:
			twisted = startLine.ReplaceAllString(twisted, "$1 with "+item())
		case 3:
			ask("($0 or has " + item() + ")")
		case 4:
			ask("has " + item())
		case 5:
			twisted = bagLine.ReplaceAllString(twisted, "")
		case 6:
			twisted = strings.Replace(twisted, "\ndoor ", "\nlock "+lastRoom(twisted)+": has "+item()+" or has "+item()+"\ndoor ", 1)
		}
	}
	if _, err := load(source(twisted)); err != nil {
		return text
	}
	return twisted
}

func lastRoom(text string) string {
	rooms := regexp.MustCompile(`(?m)^room (\w+)`).FindAllStringSubmatch(text, -1)
	return rooms[len(rooms)-1][1]
}
