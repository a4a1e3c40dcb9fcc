package cli

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// completeFiles has the shell complete folders, and files with these extensions.
func completeFiles(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

// completeFirstWord offers scripts beside the commands, as "latch FILE" runs one.
func completeFirstWord(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	isCommand := slices.ContainsFunc(commands, func(c command) bool { return strings.HasPrefix(c.name, typed) })
	if !isCommand {
		return nil, cobra.ShellCompDirectiveDefault // the shell's own completion of paths
	}
	return scriptsStarting(typed), cobra.ShellCompDirectiveNoFileComp
}

// completeExamples offers the examples under both their names, as in "adventure/first" and "first".
func completeExamples(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return examplesStarting(typed), cobra.ShellCompDirectiveNoFileComp
}

// completeLevels offers what the REPL can open: a file, or failing that an example.
func completeLevels(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if found := examplesStarting(typed); len(args) == 0 && len(found) > 0 && len(pathsStarting(typed)) == 0 {
		return found, cobra.ShellCompDirectiveNoFileComp
	}
	return completeFiles("latch", "cfg")(cmd, args, typed)
}

func examplesStarting(typed string) (found []string) {
	for _, full := range exampleNames() {
		if strings.HasPrefix(full, typed) {
			found = append(found, full)
		} else if strings.HasPrefix(path.Base(full), typed) {
			found = append(found, path.Base(full))
		}
	}
	return found
}

func scriptsStarting(typed string) []string {
	return slices.DeleteFunc(pathsStarting(typed), func(path string) bool { return !isScript(path) })
}

func pathsStarting(typed string) (found []string) {
	folder, base := filepath.Split(typed)
	entries, _ := os.ReadDir(folder + ".") // what cannot be read has nothing to offer
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), base) {
			found = append(found, folder+entry.Name())
		}
	}
	return found
}

// withCommandForCompletion adds "run" to a shell's request for completions, so that "latch FILE --" gets run's flags.
func withCommandForCompletion(request []string) []string {
	if len(request) > 2 && isScript(request[1]) {
		return slices.Insert(slices.Clone(request), 1, "run")
	}
	return request
}
