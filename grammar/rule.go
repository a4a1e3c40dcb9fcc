package grammar

import (
	"errors"
	"reflect"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// A Rule parses one kind of statement into a T: a struct with participle's
// `parser` tags, made of [Token] and [Cond] fields. Its parser is built on
// first use, so a script pays only for the kinds of statement that it has.
type Rule[T any] struct {
	// Usage shows the statement's form in error messages: "room R: ITEMS".
	Usage string

	build  sync.Once
	parser *participle.Parser[T]
}

// Parse parses the statement that stands at a span.
func (r *Rule[T]) Parse(stmt Span) (*T, *Error) {
	lexemes, m := lex(stmt.Text())
	if m != nil {
		return nil, m.in(stmt)
	}
	tree, m := r.parse(lexemes)
	if m != nil {
		return nil, m.in(stmt)
	}
	return tree, nil
}

func (r *Rule[T]) built() *participle.Parser[T] {
	r.build.Do(func() {
		r.parser = participle.MustBuild[T](participle.Lexer(definition{}), participle.CaseInsensitive("Word"), participle.UseLookahead(0))
	})
	return r.parser
}

func (r *Rule[T]) parse(lexemes []lexer.Token) (*T, *mistake) {
	if m := checkNesting(lexemes); m != nil {
		return nil, m
	}
	end := 0
	if len(lexemes) > 0 {
		end = lexemes[len(lexemes)-1].Pos.Column
	}
	tokens, _ := lexer.Upgrade(&stream{lexemes, end}) // a stream never fails
	tree, err := r.built().ParseFromLexer(tokens)
	if err == nil {
		return tree, nil
	}
	if at, ok := errors.AsType[participle.Error](err); ok {
		end = at.Position().Offset
	}
	return nil, r.reword(lexemes, end)
}

// reword explains to an author why parsing stopped at an offset.
func (r *Rule[T]) reword(lexemes []lexer.Token, offset int) *mistake {
	var brackets []lexer.Token
	var last lexer.Token
	for _, l := range lexemes {
		if Kind(l.Type) >= comment {
			continue
		}
		if l.Pos.Offset >= offset {
			hint := ""
			if word := name.Key(l.Value); name.IsReserved(word) {
				hint = " (as a name, it needs quotes)"
			} else if Kind(l.Type) == Word && (Kind(last.Type) == Word || last.Value == "") {
				hint = " (a name with spaces needs quotes)"
				if near := name.Nearest(word, strings.FieldsSeq(r.Usage)); near != "" && near == strings.ToLower(near) {
					hint = " (did you mean " + near + "?)"
				}
			}
			return mistakef(l.Pos.Offset, l.Pos.Column, "unexpected %s%s; the form is `%s`", prose.Clip(l.Value, 40), hint, r.Usage)
		}
		if last = l; l.Value == "(" {
			brackets = append(brackets, l)
		} else if l.Value == ")" && len(brackets) > 0 {
			brackets = brackets[:len(brackets)-1]
		}
	}
	if len(brackets) > 0 {
		open := brackets[len(brackets)-1]
		return mistakef(open.Pos.Offset, open.Pos.Column, "this ( is never closed")
	}
	return mistakef(last.Pos.Column, last.Pos.Column, "something is missing after %s; the form is `%s`", prose.Clip(last.Value, 40), r.Usage)
}

// Syntax is a [Rule] of any type.
type Syntax interface {
	tree(lexemes []lexer.Token) (reflect.Value, *mistake)
}

func (r *Rule[T]) tree(lexemes []lexer.Token) (reflect.Value, *mistake) {
	tree, m := r.parse(lexemes)
	return reflect.ValueOf(tree), m
}
