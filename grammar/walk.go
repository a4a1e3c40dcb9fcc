package grammar

import (
	"iter"
	"reflect"
	"slices"
)

// walk calls visit for a node. If that returns true, it walks each of the
// node's parts, in the order of its fields. The leaves are of type [*Token].
func walk(node Node, visit func(Node) bool) {
	if visit(node) {
		for child := range children(node) {
			walk(child, visit)
		}
	}
}

// children yields the parts of a node, each with the field that holds it.
// It goes by reflection, as participle does, so a new syntax type needs no code here.
func children(node Node) iter.Seq2[Node, reflect.StructField] {
	return func(yield func(Node, reflect.StructField) bool) {
		tree := reflect.ValueOf(node).Elem()
		if tree.Type() == tokenType {
			return
		}
		for _, field := range reflect.VisibleFields(tree.Type()) {
			if !field.IsExported() || field.Anonymous {
				continue
			}
			for _, child := range nodesIn(tree.FieldByIndex(field.Index)) {
				if !yield(child, field) {
					return
				}
			}
		}
	}
}

// nodesIn returns the nodes that a field holds.
func nodesIn(v reflect.Value) (nodes []Node) {
	switch v.Kind() {
	case reflect.Pointer:
		return nodesIn(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			nodes = append(nodes, nodesIn(v.Index(i))...)
		}
	case reflect.Struct:
		switch node := v.Addr().Interface().(type) {
		case *Term:
			return []Node{&node.Token}
		case *Name:
			return []Node{&node.Token}
		case Node:
			return []Node{node}
		}
	}
	return nodes
}

// SpanOf returns where a part of a statement stands, such as a token or a condition.
// A part's span has its own keywords and brackets, but not the keyword that
// introduces it: in "if not (lit)" the Cond is "not (lit)". The statement's
// other keywords and signs are among [File.Words]. For a part that holds no
// token, it returns the span of the whole statement.
func (f *File) SpanOf(s Stmt, part Node) Span {
	span := f.Span(s)
	words := f.Words(s)
	first, last := wordRange(part, words)
	if part == f.Node(s) || first > last {
		return span
	}
	return Span{Source: f.Source, Offset: span.Offset + words[first].Offset, End: span.Offset + words[last].End}
}

// wordRange returns the indexes of the first and the last word of a part.
func wordRange(part Node, words []Token) (first, last int) {
	if t, ok := part.(*Token); ok {
		first, _ = slices.BinarySearchFunc(words, t.Offset, func(word Token, offset int) int { return word.Offset - offset })
		last, _ = slices.BinarySearchFunc(words, t.End, func(word Token, end int) int { return word.End - end })
		return first, last
	}
	first, last = len(words), -1
	for child := range children(part) {
		from, to := wordRange(child, words)
		first, last = min(first, from), max(last, to)
	}
	return withKeywords(part, words, first, last)
}

// withKeywords widens the range of a part's children to the part's own keywords and brackets.
func withKeywords(part Node, words []Token, first, last int) (int, int) {
	switch part := part.(type) {
	case *Factor:
		if part.Group != nil {
			return first - 1, last + 1
		} else if part.Can != nil {
			return first - 2, last + 1
		} else if part.Not != nil {
			return first - 1, last
		}
	case *Test:
		if len(part.Fact) == 0 {
			return first - 1, last
		}
	}
	return first, last
}
