package ink

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	rules "github.com/latch/latch/engine/ink"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
)

func (b *binding) Slots(decl grammar.Decl) []game.Slot {
	switch d := decl.(type) {
	case *grammar.StoryDecl:
		return game.OneSlot("story")
	case *grammar.SeedDecl:
		return game.OneSlot("seed")
	case *grammar.EndingDecl:
		return game.OneSlot("goal")
	case *grammar.ExternalDecl:
		return game.OneSlot("external " + d.Name.Text)
	}
	return nil
}

// Passes reads the story, and then what is said about it.
func (b *binding) Passes() []game.Pass { return []game.Pass{b.readStory, b.declare} }

func (b *binding) readStory(site *game.Site, decl grammar.Decl) {
	d, ok := decl.(*grammar.StoryDecl)
	if !ok {
		return
	}
	b.hasStory, b.json, b.storyAt = true, d.Story.Text, site.Stmt
	var file *grammar.Source
	var err error
	if d.Story.Kind != grammar.Raw {
		if file, ok = site.File(d.Story); !ok {
			return
		}
		if b.json, b.storyAt = file.Text, (grammar.Span{Source: file}); hasSuffix(file.Name, ".ink") {
			b.json, err = compile(file.Name)
		}
	}
	if err == nil {
		b.setup.Story, err = rules.Parse(b.json)
	}
	if err != nil {
		site.Report(&grammar.Error{Span: b.storyAt, Code: game.CodeInvalid, Message: err.Error()})
	} else if file != nil {
		b.source = readSource(site, d.Story.Text, file)
	}
}

func (b *binding) declare(site *game.Site, decl grammar.Decl) {
	switch d := decl.(type) {
	case *grammar.SeedDecl:
		seed, _ := site.Number(d.Seed, "the seed", 0, math.MaxInt)
		b.setup.Seed = uint64(seed)
	case *grammar.ExternalDecl:
		b.declareExternal(site, d)
	case *grammar.EndingDecl:
		goal, text := b.goalOf(site, &d.Cond)
		b.goal, b.goalText = goal, text
		if site.Stmt.Source.Name != game.GoalFlag {
			b.setup.Goal, b.goal.Holds = goal.Holds, func(s *rules.State) bool { return s.Ended() && goal.Holds(s) }
		}
	}
}

func (b *binding) declareExternal(site *game.Site, d *grammar.ExternalDecl) {
	if b.setup.Story == nil {
		return
	}
	all, _ := b.setup.Story.Externals()
	i := find(all, d.Name.Text)
	if i < 0 {
		site.Unknown(d.Name, "external function", slices.Values(all))
		return
	}
	var values []rules.Value
	var words []string
	for _, t := range game.Tokens(d.Values) {
		var v rules.Value
		switch n, isNumber := numberIn(t); {
		case t.Kind == grammar.String || t.Kind == grammar.Raw:
			v = rules.String(t.Text)
		case t.Is("true") || t.Is("false"):
			v = rules.Bool(t.Is("true"))
		case isNumber && !strings.Contains(t.Text, "."):
			v = rules.Int(int(n))
		case isNumber:
			v = rules.Float(n)
		case !t.Is("none"):
			site.Expected(t, "a number, true, false, none, or text in double quotes")
		}
		values, words = append(values, v), append(words, t.String())
	}
	if b.setup.Externals == nil {
		b.setup.Externals = map[string][]rules.Value{}
	}
	b.setup.Externals[all[i]] = values
	b.externals = append(b.externals, verbatim("external "+all[i], " returns "+strings.Join(words, ", ")))
}

// numberIn reads a number, which may have a sign and a fraction.
func numberIn(t grammar.Token) (float64, bool) {
	n, err := strconv.ParseFloat(t.Text, 64)
	return n, err == nil && t.Kind == grammar.Word && strings.Trim(t.Text, "-.0123456789") == "" && math.Abs(n) <= 1<<53
}

// find returns the index of a name. Ink tells capitals from small letters, so another spelling does only if no name has this one.
func find(names []string, text string) int {
	if i := slices.Index(names, text); i >= 0 {
		return i
	}
	key := name.Key(text)
	return slices.IndexFunc(names, func(other string) bool { return name.Key(other) == key })
}

func (b *binding) Finish(site *game.Site) {
	if !b.hasStory {
		site.Lacks("this script needs its story, such as `story \"tale.ink.json\"`")
	}
	if b.setup.Story == nil {
		return
	}
	_, unbound := b.setup.Story.Externals()
	for _, function := range unbound {
		if b.setup.Externals[function] == nil {
			site.Log.Lacks = append(site.Log.Lacks, &grammar.Error{Span: b.storyAt, Code: game.CodeIncomplete, Message: "the story calls the external function " +
				function + ", which has no fallback; give it one, or say in a script what it may return, as in `external " + function + " returns 0, 1`"})
		}
	}
}

func verbatim(subject, rest string) game.Declaration {
	return game.Declaration{Subject: subject, Text: subject + rest, Meaning: subject + rest}
}

// Declarations has a digest for each knot, so that diff can name those that have changed.
func (b *binding) Declarations() []game.Declaration {
	all := append([]game.Declaration{game.Declare("seed", " %d", b.setup.Seed)}, b.externals...)
	if b.goalText != "" {
		all = append(all, verbatim("goal", " "+b.goalText))
	}
	digest := func(subject string, parts ...json.RawMessage) {
		var text bytes.Buffer
		for _, part := range parts {
			json.Compact(&text, part) // the story has been parsed
		}
		sum := sha256.Sum256(text.Bytes())
		all = append(all, verbatim(subject, fmt.Sprintf(" # %x", sum[:6])))
	}
	var top struct {
		Root     []json.RawMessage
		ListDefs json.RawMessage
	}
	var knots map[string]json.RawMessage
	if json.Unmarshal([]byte(strings.TrimPrefix(b.json, "\uFEFF")), &top) != nil || len(top.Root) == 0 {
		return all
	}
	json.Unmarshal(top.Root[len(top.Root)-1], &knots) // it may be null
	digest("the top of the story", top.Root[:len(top.Root)-1]...)
	digest("the variables and lists", knots["global decl"], top.ListDefs)
	for _, knot := range slices.Sorted(maps.Keys(knots)) {
		if !strings.ContainsAny(knot, "# ") {
			digest("knot "+knot, knots[knot])
		}
	}
	return all
}
