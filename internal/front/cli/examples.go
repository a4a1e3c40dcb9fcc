package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/latch/latch/examples"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

func (a *app) examplesCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "examples [NAME]",
		Short:             "List the built-in examples, or print one",
		Example:           "  latch examples first | latch run -",
		Args:              takes(0, 1),
		ValidArgsFunction: completeExamples,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.listExamples()
			}
			text, err := example(args[0])
			a.printf("%s", text)
			return err
		},
	}
}

// exampleNames returns names such as "adventure/first".
func exampleNames() []string {
	names, _ := fs.Glob(examples.FS, "*/*"+scriptSuffix) // only a malformed pattern is an error
	for i := range names {
		names[i] = strings.TrimSuffix(names[i], scriptSuffix)
	}
	return names
}

// example returns the text of an example, whose name may lack its game.
func example(title string) (string, error) {
	title = strings.TrimSuffix(name.Key(title), scriptSuffix)
	if text, err := examples.FS.ReadFile("ink/" + path.Base(title)); err == nil { // a story's source or export
		return string(text), nil
	}
	var known []string
	for _, full := range exampleNames() {
		if title == full || title == path.Base(full) {
			text, err := examples.FS.ReadFile(full + scriptSuffix)
			return string(text), err
		}
		known = append(known, path.Base(full))
	}
	hint := cmp.Or(name.Suggest(path.Base(title), slices.Values(known)), `; "latch examples" lists them`)
	return "", fmt.Errorf("there is no example named %s%s", name.Quote(title), hint)
}

func (a *app) listExamples() error {
	var rows [][]string
	for _, title := range exampleNames() {
		text, err := example(title)
		if err != nil {
			return err
		}
		summary, _, _ := strings.Cut(text, "\n")
		rows = append(rows, []string{title, strings.TrimPrefix(summary, "# ")})
	}
	a.printf("%s", prose.Table(rows))
	return nil
}
