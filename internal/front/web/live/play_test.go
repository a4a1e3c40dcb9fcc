package live_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/examples"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/front/web"
	"github.com/latch/latch/internal/front/web/live"
)

// open loads another version of the script, and keeps the play.
func (v *visitor) open(t *testing.T, script string) live.Reply {
	t.Helper()
	reply := v.desk.Open(t.Context(), live.Request{Kind: live.Open, Play: v.play}, &grammar.Source{Name: "level.latch", Text: script}, nil)
	if reply.Play == nil {
		t.Fatal(asJSON(reply))
	}
	v.play = *reply.Play
	return reply
}

func designer(scenario string) *visitor {
	return &visitor{desk: live.NewDesk(live.Options{}), play: live.Play{Scenario: scenario}}
}

func TestABranchOutlivesEditsOfItsScenario(t *testing.T) {
	const level = "room hall: key\nroom yard\nroom vault\ndoor hall <-> yard\ndoor hall <-> vault if has key\ngoal at vault\n"
	for _, c := range []struct{ opening, edited, wantOpening string }{
		{"", "scenario walk { expect not won; go yard; go hall; take key }", ""},
		{"", "scenario renamed { take key }", ""},
		{"", "", ""},
		{" with key", "scenario other { }\nscenario renamed with key { }", " with key"},
		{" after intro", "scenario first { }\nscenario walk after first { }", " after first"},
	} {
		v := designer("walk")
		v.open(t, level+"scenario intro { }\nscenario walk"+c.opening+" { go yard; expect at yard; go hall; take key }")
		reply := v.desk.Answer(t.Context(), live.Request{Kind: live.Try, Play: v.play, At: 3, Text: "go vault"})
		if reply.Kept != 0 || reply.Run.Rows[reply.Row].Title != "go vault" {
			t.Fatal(asJSON(reply))
		}
		v.play = *reply.Play
		v.open(t, level+c.edited)
		want := "scenario played" + c.wantOpening + " {\n  go yard\n  go hall\n  go vault\n  expect "
		if got := v.ask(live.Export, "").Text; !strings.HasPrefix(got, want) {
			t.Errorf("after the edit %q the play is\n%s", c.edited, got)
		}
	}
}

func TestATextThatIsLeftMidwayGivesWayToItsCommands(t *testing.T) {
	v := designer("")
	v.open(t, tomb)
	v.ask(live.Try, "take lamp")
	if reply := v.ask(live.Try, "cheat"); reply.Kept != 2 || reply.Row != 2 || len(reply.Run.Rows) != 3 {
		t.Errorf("going on sends %s", asJSON(reply))
	}
	reply := v.desk.Answer(t.Context(), live.Request{Kind: live.Try, Play: v.play, At: 2, Text: "go hall"})
	if want := []string{"take lamp", "go yard", "go hall"}; !slices.Equal(reply.Play.Commands, want) {
		t.Errorf("the play is %q", reply.Play.Commands)
	}
}

func TestNobodyMovesForTheComputer(t *testing.T) {
	script, _ := examples.FS.ReadFile("fungorium/four-players.latch")
	v := designer("")
	v.open(t, string(script))
	if first := v.ask(live.Look, "").Moves[0].Command; first != "end" {
		t.Errorf("the first move is %s", first)
	}
	reply := v.desk.Answer(t.Context(), live.Request{Kind: live.Try, Text: "end", Computer: []string{"Morel"}})
	if reply.Error != "it is Morel's turn here, and the computer plays Morel" {
		t.Error(asJSON(reply))
	}
}

func TestAnEmptyScriptIsNoLevel(t *testing.T) {
	reply := designer("").desk.Open(t.Context(), live.Request{Kind: live.Open}, &grammar.Source{Text: "# to do\n"}, nil)
	if reply.Level != nil || !strings.Contains(reply.Error, "empty") {
		t.Error(asJSON(reply))
	}
}

func TestLookTellsOnlyOfWhatIsAtHand(t *testing.T) {
	v, sent := visit(tomb + `describe hall: "Cold."; describe lamp: "Brass."; describe skull: "It grins."`)
	if !strings.Contains(sent, `"text":"Cold.","isPinned":true`) {
		t.Errorf("no tray has the room's description: %s", sent)
	}
	for line, want := range map[string]string{
		"look":          "You are in hall.\nCold.\nYou see lamp.\nExits: north to yard and vault.",
		"look at Lamp":  "Brass.",
		"examine skull": "You see no such thing here.",
		"x unicorn":     "You see no such thing here.",
	} {
		if got := v.ask(live.Try, line); got.Text != want || got.Run != nil {
			t.Errorf("%s: %s", line, asJSON(got))
		}
	}
}

func TestAShutDoorsLabelHasWhatIsMissing(t *testing.T) {
	v := designer("")
	v.open(t, "room hall: lamp\nroom vault: key\ndoor hall <-> vault if has lamp and has key\ngoal at vault")
	shapes := v.ask(live.Try, "take lamp").Sheet.Shapes
	isLabel := func(s web.Shape) bool {
		return strings.Contains(s.SVG, "shape bad") && strings.Contains(s.SVG, ">key<")
	}
	isExit := func(s web.Shape) bool {
		return s.ExitOf == "hall\nvault" && strings.HasSuffix(s.Tip, "waits for: has key")
	}
	if !slices.ContainsFunc(shapes, isLabel) || !slices.ContainsFunc(shapes, isExit) {
		t.Errorf("%+v", shapes)
	}
}

func TestTheFocusGoesWhereTheActionIs(t *testing.T) {
	informer, _ := examples.FS.ReadFile("pursuit/informer.latch")
	four, _ := examples.FS.ReadFile("fungorium/four-players.latch")
	for _, c := range []struct{ script, scenario, commands, shape string }{
		{string(informer), "main", "", "shape good"},
		{string(four), "", "repeat 16 { end }", "shape accent"},
	} {
		v := designer(c.scenario)
		if c.commands != "" {
			v.play.Commands = []string{c.commands}
		}
		reply := v.open(t, c.script)
		at := reply.Run.Rows[len(reply.Run.Rows)-1].Focus
		if !slices.ContainsFunc(reply.Sheet.Shapes, func(s web.Shape) bool {
			return strings.Contains(s.SVG, c.shape) && s.Frame[0] < at[0] && at[0] < s.Frame[2] && s.Frame[1] < at[1] && at[1] < s.Frame[3]
		}) {
			t.Errorf("in %s there is no %s at the focus", reply.Level.Game, c.shape)
		}
	}
}
