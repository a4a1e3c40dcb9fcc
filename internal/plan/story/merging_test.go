package story

import (
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/latch/latch/internal/testkit/inkjs"
)

func TestMergingKeepsWhatIsReadLater(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/merging.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var sources []string
	for _, file := range archive.Files { // of each three, the last has all its visits counted
		sources = append(sources, string(file.Data), string(file.Data), string(file.Data))
	}
	for i, text := range inkjs.Compile(t, sources...) {
		if i%3 == 1 {
			continue
		}
		t.Run(archive.Files[i/3].Name, func(t *testing.T) {
			tally := map[string]int{}
			if matchPlainSearch(t, open(t, text), Ended(), tally); tally["whole"] == 0 {
				t.Errorf("not every play has been compared: %v", tally)
			}
			t.Log(tally)
		})
	}
}
