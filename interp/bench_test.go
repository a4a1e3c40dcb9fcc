package interp_test

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/latch/latch/internal/report/outcome"
	"github.com/latch/latch/interp"
)

// chain is a level of n rooms in a row, each with an item, and a loop of a million steps in its middle.
func chain(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "room r%d: i%[1]d\ndoor r%[1]d <-> r%d if has pass\n", i, i+1)
	}
	fmt.Fprintf(&b, "room r%d\nstart r%d with pass\ngoal at r0\n", n, n/2)
	fmt.Fprintf(&b, "repeat 250000 { take i%d; go r%d; go r%[1]d; drop i%[1]d }\n", n/2, n/2+1)
	return b.String()
}

func BenchmarkLoad(b *testing.B) {
	for _, rooms := range []int{1000, 10_000} {
		b.Run(strconv.Itoa(rooms), func(b *testing.B) {
			for text := chain(rooms); b.Loop(); {
				load(b, text)
			}
		})
	}
}

func BenchmarkMillionSteps(b *testing.B) {
	for _, rooms := range []int{10, 10_000} {
		program := load(b, chain(rooms))
		b.Run(fmt.Sprint("quiet/", rooms), func(b *testing.B) {
			for b.Loop() {
				if session, err := program.Start(b.Context(), "", interp.Options{}); err != nil || session.Finish(b.Context()) != nil {
					b.Fatal("the run failed")
				}
			}
		})
		b.Run(fmt.Sprint("json/", rooms), func(b *testing.B) {
			for b.Loop() {
				if _, err := outcome.Write(b.Context(), io.Discard, program, []string{""}, interp.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkBack takes back the last of a million steps, and plays it again.
func BenchmarkBack(b *testing.B) {
	d := debug(b, chain(10))
	err := d.Step(b.Context(), math.MaxInt, &interp.Observer{})
	for err == nil && b.Loop() {
		if _, err = d.Back(1); err == nil {
			_, err = d.Redo(b.Context(), 1, &interp.Observer{})
		}
	}
	if err != nil {
		b.Fatal(err)
	}
}
