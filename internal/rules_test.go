package internal_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"
)

// mayReadRules has the files and folders of the solver and the diagnoses that may read the engine's rules.
var mayReadRules = []string{
	"internal/plan/task/compile.go",
	"internal/plan/task/holders.go",
	"internal/plan/task/triggers.go",
	"internal/plan/task/effects.go", // has the part of the compiler for effects
	"internal/plan/task/words.go",   // and its formulas keep the author's words
	"internal/plan/task/formula.go",
	"internal/plan/solver/known.go", // it asks the engine only which command a go by direction stands for
	"internal/diagnose/gen/",        // it writes designs
	"internal/diagnose/repair/edit.go",
	"internal/diagnose/repair/text.go", // these edit what the author wrote
	"internal/diagnose/repair/statement.go",
}

// The ways to a rule, told by name alone.
var (
	// ruleTypes follow the name of the engine's package.
	ruleTypes = strings.Fields("Design NewLevel Rule Check Cond Op Effect Put Door Recipe Action Counter")
	// levelParts follow what is named like a level. A task has most of these names too.
	levelParts = strings.Fields("Design Rules Doors Actions EveryGo Goal Lose Capacity Holding Set Ways Makers Weight")
	// ruleParts follow anything.
	ruleParts = strings.Fields("AfterGo Recipes If Locks Toll RuleFor")
)

// lastName returns the name that an expression ends in, as Level does in s.Level().
func lastName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.CallExpr:
		return lastName(e.Fun)
	}
	return ""
}

func readsRule(e *ast.SelectorExpr) bool {
	switch name := e.Sel.Name; lastName(e.X) {
	case "adventure":
		return slices.Contains(ruleTypes, name)
	case "l", "level", "Level":
		return slices.Contains(levelParts, name) || slices.Contains(ruleParts, name)
	default:
		return slices.Contains(ruleParts, name)
	}
}

// A second reader of the rules is a second model of them, which a new form of the language would leave wrong.
func TestOnlyTheCompilerReadsRules(t *testing.T) {
	files := token.NewFileSet()
	for _, s := range sources(t) {
		isIn := func(prefix string) bool { return strings.HasPrefix(s.file, prefix) }
		if !isIn("internal/plan/") && !isIn("internal/diagnose/") || slices.ContainsFunc(mayReadRules, isIn) {
			continue
		}
		file, err := parser.ParseFile(files, "../"+s.file, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if e, ok := node.(*ast.SelectorExpr); ok && readsRule(e) {
				t.Errorf("%s: %s.%s reads the engine's rules; use the task", files.Position(e.Pos()), lastName(e.X), e.Sel.Name)
			}
		}
	}
}
