package ink_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/ink"
)

// shuffle prints which of three parts a shuffle deals, once for each choice.
const shuffle = `{"inkVersion":21,"root":[[["ev","visit",3,"seq","out","/ev",{"#f":5}],"\n",{"*":".^.c-0","flg":0},{"c-0":[{"->":"0"},null]}],"done",null]}`

func TestAShuffleDealsEachPartOnceInARound(t *testing.T) {
	orders := map[string]bool{}
	for seed := range uint64(50) {
		s := start(must(ink.Parse(shuffle)), seed)
		for range 3 {
			var dealt []string
			for range 3 {
				dealt = append(dealt, s.Text())
				choose(t, s, 1)
			}
			orders[strings.Join(dealt, "")] = true
			if slices.Sort(dealt); !slices.Equal(dealt, []string{"0", "1", "2"}) {
				t.Fatalf("seed %d deals %v", seed, dealt)
			}
		}
	}
	if len(orders) != 6 {
		t.Errorf("the orders are %v", orders)
	}
}

func TestARollThatDoesNotFitChangesNothing(t *testing.T) {
	s := start(must(ink.Parse(shuffle)), 0)
	var step engine.Step
	s.Do(ink.Roll{2, 2}, &step)
	before := s.Fingerprint()
	if s.Do(ink.Choose(1), &step); step.Reason != ink.BadRoll || s.Fingerprint() != before || s.Text() != "1" {
		t.Errorf("the reason is %q, and the text %q", step.Reason, s.Text())
	}
}

func Example() {
	story, _ := ink.Parse(`{"inkVersion":21,"root":[["^Knock.","\n","ev","str","^Open","/str","/ev",{"*":".^.c-0","flg":4},
		{"c-0":["^Nobody.","\n","end",null]}],"done",null]}`)
	s, _ := (&ink.Setup{Story: story}).Start()
	fmt.Println(s.Text(), s.ChoiceTexts())
	s.Do(ink.ChooseText("Open"), &engine.Step{})
	fmt.Println(s.Text(), s.Outcome().Name)
	// Output:
	// Knock. [Open]
	// Nobody. ended
}
