//go:build js && wasm

// The playground is package live as a web worker, and a page with an editor. Start with playground.js.
// This program is one worker: it takes a message, posts the replies, and takes the next.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"syscall/js"
	"time"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/front/web/live"
	"github.com/latch/latch/interp"
)

// options has smaller budgets than the command line, as several workers may share a phone.
var options = live.Options{Config: interp.Config{Timeout: 20 * time.Second, MaxMemory: 256 << 20}, MaxSteps: 2_000_000}

// A message is a request, and the script that it is about.
type message struct {
	Request live.Request `json:"request"`
	Script  script       `json:"script"`
}

type script struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

type worker struct {
	desk   *live.Desk
	prover *live.Prover
	// source is kept for as long as the script stays the same, so that the prover keeps what it knows.
	script script
	source *grammar.Source
}

func main() {
	inbox := make(chan string)
	js.Global().Set("onmessage", js.FuncOf(func(_ js.Value, args []js.Value) any {
		text := args[0].Get("data").String()
		go func() { inbox <- text }() // a callback must not wait
		return nil
	}))
	w := &worker{desk: live.NewDesk(options), prover: live.NewProver(options)}
	post(live.Reply{IsDone: true}) // which says that the worker is ready
	for text := range inbox {
		var m message
		if err := json.Unmarshal([]byte(text), &m); err != nil {
			panic(err) // only our own page writes messages
		}
		last := w.answer(context.Background(), m)
		last.ID, last.IsDone = m.Request.ID, true
		post(last)
	}
}

// answer returns the last reply to a message, having posted any others.
func (w *worker) answer(ctx context.Context, m message) live.Reply {
	if w.source == nil || m.Script != w.script {
		source, err := grammar.Read(m.Script.Name, strings.NewReader(m.Script.Text))
		if err != nil {
			return live.Reply{Error: err.Error()}
		}
		w.script, w.source = m.Script, source
	}
	switch request := m.Request; {
	case request.Kind == live.Open:
		return w.desk.Open(ctx, request, w.source, readNothing)
	case request.Kind.IsProof():
		w.prover.Answer(ctx, request, []*grammar.Source{w.source}, func(reply live.Reply) {
			reply.ID = request.ID
			post(reply)
		})
		return live.Reply{}
	}
	return w.desk.Answer(ctx, m.Request)
}

func readNothing(string) (*grammar.Source, error) {
	return nil, errors.New("the playground has no other files, so paste that file's text here")
}

func post(reply live.Reply) {
	text, _ := json.Marshal(reply) // it holds only text and whole numbers
	js.Global().Call("postMessage", string(text))
}
