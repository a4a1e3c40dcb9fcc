package live_test

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/front/web"
	"github.com/latch/latch/internal/front/web/live"
	"github.com/latch/latch/internal/testkit"
	"github.com/latch/latch/internal/testkit/levels"
	"github.com/latch/latch/interp"
)

// A visitor is at a play-only page.
type visitor struct {
	desk *live.Desk
	play live.Play
}

func visit(script string) (*visitor, string) {
	v := &visitor{desk: live.NewDesk(live.Options{})}
	request := live.Request{Kind: live.Open, Fog: true}
	return v, asJSON(v.desk.Open(context.Background(), request, &grammar.Source{Name: "level.latch", Text: script}, nil))
}

func (v *visitor) ask(kind live.Kind, text string) live.Reply {
	reply := v.desk.Answer(context.Background(), live.Request{Kind: kind, Play: v.play, At: 1 << 20, Text: text})
	if reply.Play != nil {
		v.play = *reply.Play
	}
	return reply
}

// enter completes a line, plays it, and looks round. It returns all that the page is sent.
func (v *visitor) enter(line string) string {
	return asJSON(v.ask(live.Complete, line), v.ask(live.Try, line), v.ask(live.Look, ""), v.ask(live.Export, ""))
}

func asJSON(replies ...live.Reply) string {
	text, _ := json.Marshal(replies) // they hold only text and whole numbers
	return string(text)
}

const tomb = `counter wrath: 0
room hall: lamp
room yard
room vault
room crypt: skull
room ledge: opal
door hall <-> yard as north
door hall <-> vault if has skull
door yard <-> crypt as widdershins
door crypt <-> ledge spends skull
recipe skull + opal -> idol
action "light lamp" if at hall and has lamp sets glow puts moth in yard
action "ring gong" if at hall and has idol gives wrath goes ledge
action unused if at yard and has idol sets spare
macro cheat { go yard; go crypt; take skull }
goal at vault and not glow
scenario walkthrough { cheat }
`

func TestAPlayerIsToldOnlyWhatTheyHaveSeen(t *testing.T) {
	for lines, want := range map[string]string{
		"go vault":           "locked: the way to vault is shut",
		"take skull":         "unknown item skull",
		"take skul":          "unknown item skul",
		"take lam":           "unknown item lam; did you mean lamp?",
		"walk to crypt":      "unknown room crypt",
		"walk to yard":       "at = yard",
		"south":              "no-door: no exit of hall leads south; its exits are north",
		"expect winnable":    "only moves can be played here, and no facts can be asked for",
		"while not won { }":  "only moves can be played here, and no facts can be asked for",
		"fight":              "unknown command fight; the commands of this game are take, drop, combine, go, walk, put, give and switch",
		"cheat":              "unknown command cheat; the commands of this game are take, drop, combine, go, walk, put, give and switch",
		"north / take lamp":  "not-here: lamp is not in yard",
		"north / go vault":   "no-door: no door leads from yard to vault; its doors lead to hall and crypt",
		"north / walk vault": "no-way: you know no open way from yard to vault that would use up and change nothing",

		"take lamp / light lamp":                        "glow",
		"north / widdershins / walk to hall / go vault": "locked: vault needs skull",
	} {
		v, _ := visit(tomb)
		var got string
		for line := range strings.SplitSeq(lines, " / ") {
			reply := v.ask(live.Try, line)
			if got = reply.Error; reply.Run != nil {
				got = strings.Join(reply.Run.Rows[len(reply.Run.Rows)-1].Said, "\n")
			}
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", lines, got, want)
		}
	}
}

func TestTheMapOfAPlayOnlyPageGrowsWithThePlay(t *testing.T) {
	v, sent := visit(tomb)
	hidden := strings.Fields("wrath crypt skull ledge opal widdershins idol light moth gong unused spare cheat walkthrough")
	for _, step := range []struct{ line, shows string }{
		{"go vault", ""}, {"take lamp", "light"}, {"light lamp", ""}, {"north", "moth crypt widdershins"}, {"go crypt", "skull ledge"},
		{"take skull", ""}, {"go ledge", "opal"},
	} {
		sent += v.enter(step.line)
		for _, word := range hidden {
			if isDue := strings.Contains(step.shows, word); strings.Contains(sent, word) != isDue {
				t.Errorf("after %s, that the page has been told of %s is %v", step.line, word, !isDue)
			}
		}
		hidden = slices.DeleteFunc(hidden, func(word string) bool { return strings.Contains(step.shows, word) })
	}
}

func TestAPlayOnlyPageIsNotSentTheLinesThatHaveErrors(t *testing.T) {
	if _, sent := visit(tomb + "door crypt -> ledg"); strings.Contains(sent, "ledg") || !strings.Contains(sent, "has errors") {
		t.Error(sent)
	}
}

func TestASavedPlayDoesNotTurnACommandIntoAnAction(t *testing.T) {
	v, _ := visit("room hall: idol\naction \"take idol\" if has idol sets cursed\ngoal cursed")
	v.ask(live.Try, `take "idol"`)
	if text := v.ask(live.Export, "").Text; !strings.Contains(text, `take "idol"`) {
		t.Error(text)
	}
}

// marked matches the names that [markNames] makes.
var marked = regexp.MustCompile(`(?i)zq[a-z0-9]+qz`)

// markNames respells the names of a level, so that they are like no other word in a reply.
func markNames(t *rapid.T, script string) (string, []string) {
	program, err := interp.Load(&grammar.Source{Text: script}, interp.Config{})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, sym := range program.Symbols() {
		if regexp.MustCompile(`^[a-z]+\d+$`).MatchString(sym.Name) {
			script = regexp.MustCompile(`\b`+sym.Name+`\b`).ReplaceAllString(script, "zq${0}qz")
			names = append(names, "zq"+sym.Name+"qz")
		}
	}
	return script, names
}

// inView lists what a player has before their eyes in a state.
func inView(s *rules.State) []string {
	l := s.Level()
	view := slices.Concat(s.List(rules.Here).List(), s.List(rules.Inventory).List(), []string{l.Rooms[s.At()].Name, l.Describe(l.Goal)})
	for _, way := range l.Ways(s.At()) {
		view = append(view, l.Rooms[way.Goes].Name)
	}
	for item, design := range l.Items {
		if s.Count(rules.Inventory, rules.Item(item)) > 0 {
			view = append(view, design.Name)
		}
	}
	for _, move := range s.Moves() {
		view = append(view, move.String())
	}
	return view
}

func TestNoUnseenNameIsSentToAPlayOnlyPage(t *testing.T) {
	testkit.Check(t, testkit.Size(30, 150), func(r *rapid.T) {
		script, names := markNames(r, levels.Any(rapid.Uint64Range(0, 1<<20).Draw(r, "level")))
		if len(names) == 0 {
			r.Skip("a classic level")
		}
		program, err := interp.Load(&grammar.Source{Text: script}, interp.Config{})
		if err != nil {
			r.Fatal(err)
		}
		// The same commands are played with no fog, to find out what has been in view.
		session, err := program.Run(interp.Options{}).Blank(t.Context())
		if err != nil {
			r.Fatal(err)
		}
		state := func() *rules.State { return session.State().(*rules.State) }
		seen := strings.Join(inView(state()), " ")
		check := func(line, sent string) {
			for _, name := range marked.FindAllString(sent, -1) {
				if !strings.Contains(seen+line, name) {
					r.Fatalf("%s\nafter %q the page is told of %s:\n%s", script, line, name, sent)
				}
			}
		}
		v, sent := visit(script)
		check("", sent)
		for range 25 {
			name := rapid.SampledFrom(names).Draw(r, "name")
			verb := rapid.SampledFrom([]string{"", "take ", "drop ", "go ", "walk to ", "combine ", "expect has ", "expect room "}).Draw(r, "verb")
			line := verb + rapid.SampledFrom([]string{name, name, name[1:], "z", name + " + " + names[0]}).Draw(r, "object")
			isMove := false
			if moves := state().Moves(); len(moves) > 0 && rapid.Bool().Draw(r, "is a move") {
				line = rapid.SampledFrom(moves).Draw(r, "move").String()
				isMove = true
			}
			completed, played := v.ask(live.Complete, line), v.ask(live.Try, line)
			check("", asJSON(completed))
			if isMove && played.Run == nil {
				r.Fatalf("%s\n%s cannot be played: %s", script, line, played.Error)
			}
			if played.Run != nil {
				check("", line) // a name that has not been seen is not even recognised
				for _, row := range played.Run.Rows {
					if row.Mark == web.Refused {
						continue
					}
					if err := session.Branch(row.Title); err != nil {
						r.Fatal(err)
					}
					if err := session.Finish(t.Context()); err != nil {
						r.Fatal(err)
					}
					seen += " " + strings.Join(inView(state()), " ")
				}
			}
			check(line, asJSON(played))
			check("", asJSON(v.ask(live.Look, ""), v.ask(live.Export, "")))
		}
	})
}

func TestAPlayOnlyPageShowsOnlyTheHoldersInView(t *testing.T) {
	v, sent := visit(`room hall: key; room yard; room tower: spyglass; room dungeon
character alice at hall
character bob at tower with dagger
container coffer at yard if has key: emerald
container urn at dungeon: ashes
door hall <-> yard
every take key moves bob to dungeon
goal alice at yard and bob at hall`)
	hidden := strings.Fields("tower spyglass dagger coffer emerald dungeon urn ashes")
	for _, step := range []struct{ line, shows string }{
		{"go yard", "coffer"}, {"go hall", ""}, {"take key", ""}, {"go yard", "emerald"}, {"switch to bob", "dagger dungeon urn ashes"},
	} {
		sent += v.enter(step.line)
		for _, word := range hidden {
			isTold := regexp.MustCompile(`\b` + word + `\b`).MatchString(sent)
			if isDue := strings.Contains(step.shows, word); isTold != isDue {
				t.Errorf("after %s, that the page has been told of %s is %v", step.line, word, !isDue)
			}
		}
		hidden = slices.DeleteFunc(hidden, func(word string) bool { return strings.Contains(step.shows, word) })
	}
}
