package grammar

import "reflect"

// Rewrite returns a copy of a node, with each token replaced by what a function makes of it.
func Rewrite[N Node](node N, replace func(Token) Token) N {
	return copier{token: replace}.node(node).(N)
}

// A copier copies trees, and replaces some of their parts.
type copier struct {
	token func(Token) Token
	// bracketed, if set, gives the condition for each outermost pair of brackets in turn.
	bracketed func() *Cond
}

var (
	tokenType = reflect.TypeFor[Token]()
	condType  = reflect.TypeFor[Cond]()
)

func (c copier) node(node Node) Node {
	src := reflect.ValueOf(node).Elem()
	tree := reflect.New(src.Type())
	c.value(tree.Elem(), src)
	return tree.Interface().(Node)
}

// value copies a part of a tree to dst, which is zero.
func (c copier) value(dst, src reflect.Value) {
	switch kind := src.Kind(); {
	case kind == reflect.String, kind == reflect.Bool:
		dst.Set(src)
	case kind == reflect.Pointer && !src.IsNil():
		dst.Set(reflect.New(src.Type().Elem()))
		c.value(dst.Elem(), src.Elem())
	case kind == reflect.Slice && src.Len() > 0:
		dst.Grow(src.Len())
		dst.SetLen(src.Len())
		for i := range src.Len() {
			c.value(dst.Index(i), src.Index(i))
		}
	case kind != reflect.Struct:
	case src.Type() == tokenType:
		*addressOf[Token](dst) = c.token(*addressOf[Token](src))
	case src.Type() == condType:
		*addressOf[Cond](dst) = c.cond(addressOf[Cond](src))
	default:
		for i := range src.NumField() {
			c.value(dst.Field(i), src.Field(i))
		}
	}
}

func addressOf[T any](v reflect.Value) *T { return v.Addr().Interface().(*T) }

// cond copies a condition without reflection, since conditions are most of a large level.
func (c copier) cond(src *Cond) Cond {
	return Cond{Any: mapped(src.Any, func(conjunction Conjunction) Conjunction {
		return Conjunction{All: mapped(conjunction.All, c.factor)}
	})}
}

func (c copier) factor(src Factor) (dst Factor) {
	switch {
	case src.Not != nil:
		dst.Not = new(c.factor(*src.Not))
	case src.Group != nil:
		dst.Group = c.inBrackets(src.Group)
	case src.Can != nil:
		dst.Can = c.inBrackets(src.Can)
	case src.Test != nil:
		dst.Test = &Test{Fact: mapped(src.Test.Fact, c.term), Op: src.Test.Op, Values: mapped(src.Test.Values, c.term)}
	}
	return dst
}

func (c copier) inBrackets(src *Cond) *Cond {
	if c.bracketed != nil {
		return c.bracketed()
	}
	return new(c.cond(src))
}

func (c copier) term(src Term) Term { return Term{c.token(src.Token)} }

// mapped returns what a function makes of each element of a list, or nil for an empty one.
func mapped[T any](list []T, f func(T) T) []T {
	if len(list) == 0 {
		return nil
	}
	results := make([]T, len(list))
	for i, element := range list {
		results[i] = f(element)
	}
	return results
}
