package live

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/front/web"
	"github.com/latch/latch/interp"
)

// TestTheViewerDeclaresTheSameTypes keeps the viewer's types, which tsc checks it against, equal to those in Go.
func TestTheViewerDeclaresTheSameTypes(t *testing.T) {
	const path = "../viewer/protocol.d.ts"
	d := declarer{queue: []reflect.Type{reflect.TypeFor[Request](), reflect.TypeFor[Reply](), reflect.TypeFor[web.Replay]()}}
	want := "// Generated from the Go types, which say what each field means, by: UPDATE=1 go test ./internal/front/web/live\n"
	for i := 0; i < len(d.queue); i++ {
		want += "\n" + d.declare(d.queue[i])
	}
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s is out of date (%v); UPDATE=1 rewrites it", path, err)
	}
}

// unions has the values of the types that have only a few.
var unions = map[reflect.Type]string{
	reflect.TypeFor[Kind]():                union(Open, Record, Look, Try, Export, Complete, Judge, Check, Traps, Needs),
	reflect.TypeFor[web.Mark]():            union(web.Start, web.Done, web.Refused, web.Held, web.Failed, web.Pending, web.Skipped),
	reflect.TypeFor[analysis.Verdict]():    union(analysis.Unknown, analysis.Won, analysis.Winnable, analysis.Unwinnable),
	reflect.TypeFor[web.ScenarioVerdict](): union(interp.Passed.String(), interp.Unknown.String(), interp.Failed.String()),
	reflect.TypeFor[analysis.Severity]():   union(analysis.Error, analysis.Warning),
}

func union[T ~string](values ...T) string {
	var quoted []string
	for _, value := range values {
		quoted = append(quoted, fmt.Sprintf("%q", value))
	}
	return strings.Join(quoted, " | ")
}

// A declarer writes Go types in TypeScript. Its queue has all that have been mentioned.
type declarer struct{ queue []reflect.Type }

func (d *declarer) declare(t reflect.Type) string {
	if values, isUnion := unions[t]; isUnion {
		return fmt.Sprintf("export type %s = %s;\n", t.Name(), values)
	}
	text := fmt.Sprintf("export interface %s {\n", t.Name())
	for field := range t.Fields() {
		name, isOptional := strings.CutSuffix(field.Tag.Get("json"), ",omitempty")
		if isOptional {
			name += "?"
		}
		text += fmt.Sprintf("  %s: %s;\n", name, d.mention(field.Type))
	}
	return text + "}\n"
}

func (d *declarer) mention(t reflect.Type) string {
	if t.Kind() == reflect.Struct || unions[t] != "" {
		if !slices.Contains(d.queue, t) {
			d.queue = append(d.queue, t)
		}
		return t.Name()
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.mention(t.Elem())
	case reflect.Slice:
		return d.mention(t.Elem()) + "[]"
	case reflect.Array:
		return "[" + strings.Join(slices.Repeat([]string{d.mention(t.Elem())}, t.Len()), ", ") + "]"
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	}
	return "number"
}
