package ink

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A node is a JSON value. An object keeps the order of its keys, since that is the order of a story's knots.
type node struct {
	token json.Token // a plain value, or the bracket that opens an array or an object
	keys  []string
	kids  []node
}

func (n *node) isArray() bool  { return n.token == json.Delim('[') }
func (n *node) isObject() bool { return n.token == json.Delim('{') }

// get returns the value of a key, which is null if there is none.
func (n *node) get(key string) *node {
	for i, k := range n.keys {
		if k == key {
			return &n.kids[i]
		}
	}
	return &node{}
}

func (n *node) text() (string, bool) {
	s, ok := n.token.(string)
	return s, ok
}

func (n *node) integer() (int, bool) {
	number, _ := n.token.(json.Number)
	i, err := number.Int64()
	return int(i), err == nil
}

func parseJSON(text string) (*node, error) {
	decoder := json.NewDecoder(strings.NewReader(strings.TrimPrefix(text, "\uFEFF")))
	decoder.UseNumber()
	n, err := readNode(decoder, 0)
	if err == nil {
		if _, after := decoder.Token(); after != io.EOF {
			err = errors.New("there is more after its end")
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errors.New("its JSON stops short")
	} else if err != nil {
		return nil, fmt.Errorf("its JSON is broken at byte %d: %w", decoder.InputOffset(), err)
	}
	return &n, nil
}

func readNode(decoder *json.Decoder, depth int) (n node, err error) {
	const deepest = 2000
	if n.token, err = decoder.Token(); err != nil || !n.isArray() && !n.isObject() {
		return n, err
	} else if depth > deepest {
		return n, fmt.Errorf("it is nested deeper than the limit of %d", deepest)
	}
	for decoder.More() {
		if n.isObject() {
			token, err := decoder.Token()
			if err != nil {
				return n, err
			}
			key, _ := token.(string) // the decoder allows no other
			n.keys = append(n.keys, key)
		}
		kid, err := readNode(decoder, depth+1)
		if err != nil {
			return n, err
		}
		n.kids = append(n.kids, kid)
	}
	_, err = decoder.Token()
	return n, err
}
