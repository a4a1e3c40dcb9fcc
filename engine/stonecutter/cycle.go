package stonecutter

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/safefile"
)

// A CycleError is a breach of rule 6, which says what a cycle may hold.
type CycleError struct {
	// At is the place in the cycle of the language at fault, and Earlier that of
	// the one that it clashes with. Both are -1 if the cycle is too short.
	At, Earlier int
	message     string
}

func (e *CycleError) Error() string { return e.message + " (rule 6)" }

const noneTwice = "a cycle may have no language twice"

// CheckCycle returns each breach of rule 6 that shows in the languages' names, families and commands.
func CheckCycle(cycle []Language) (faults []*CycleError) {
	if len(cycle) < 2 {
		return []*CycleError{{-1, -1, "a cycle needs at least two languages"}}
	}
	builtins := Builtins()
	families, interpreters := firsts{}, firsts{}
	for i, l := range cycle {
		if earlier, seen := families.note(name.Key(l.Family), i); seen {
			faults = append(faults, sameFamily(cycle, i, earlier))
		} else if earlier, seen := interpreters.note(l.identity(builtins), i); seen {
			faults = append(faults, sameInterpreter(cycle, i, earlier))
		}
	}
	return faults
}

// checkLinks finds a breach of rule 6 that shows only on this computer: an
// interpreter that is a link to another of the cycle's.
//
// That two commands lead to one file proves nothing, as BusyBox and some version
// managers are one file that acts on the name it is called by. So each command
// is compared, with its links followed, against the others as they are written.
func checkLinks(cycle []Language) error {
	builtins := Builtins()
	written := firsts{}
	for i, l := range cycle {
		written.note(l.identity(builtins), i)
		written.note(l.relocated(inRealFolder).identity(builtins), i)
	}
	for i, l := range cycle {
		for _, follow := range []func(string) (string, error){inRealFolder, filepath.EvalSymlinks} {
			if other, known := written[l.relocated(follow).identity(builtins)]; known && other != i {
				return sameInterpreter(cycle, max(i, other), min(i, other))
			}
		}
	}
	return nil
}

// firsts has the place in a cycle at which each key first stands.
type firsts map[string]int

// note adds a key, unless it is empty or has been seen at an earlier place.
func (f firsts) note(key string, at int) (earlier int, seen bool) {
	earlier, seen = f[key]
	if !seen && key != "" {
		f[key] = at
	}
	return earlier, seen
}

func sameFamily(cycle []Language, at, earlier int) *CycleError {
	l, other := cycle[at], cycle[earlier]
	if l.Name != other.Name {
		return &CycleError{at, earlier, fmt.Sprintf("%s and %s are both of the family %s, and %s", other.Name, l.Name, l.Family, noneTwice)}
	}
	message := noneTwice + ", and this one has " + l.Name + " already"
	if earlier == 0 && at == len(cycle)-1 && at > 1 {
		message += "; the last leads back to the first by itself"
	}
	return &CycleError{at, earlier, message}
}

func sameInterpreter(cycle []Language, at, earlier int) *CycleError {
	message := fmt.Sprintf("%s and %s both run one interpreter, and %s", cycle[earlier].Name, cycle[at].Name, noneTwice)
	return &CycleError{at, earlier, message}
}

// identity returns a text that two languages share if their commands run programs alike, or "" for no command.
//
// For a built-in language's interpreter, in any folder or version and with any
// options, that is its family. But one that is given more than options may be
// running something else, as in "python3 /opt/bf.py {}", so then the whole command counts.
func (l Language) identity(builtins []Language) string {
	command := withoutEnv(l.Command)
	switch {
	case len(command) == 0:
		return ""
	case l.compiles:
		return l.Family
	}
	runsIt := func(b Language) bool {
		return slices.ContainsFunc(append(b.Command[:1:1], b.others...), func(known string) bool { return stem(known) == stem(command[0]) })
	}
	if i := slices.IndexFunc(builtins, runsIt); i >= 0 && hasOnlyOptions(command[1:]) {
		return builtins[i].Family
	}
	return strings.Join(command, "\x00")
}

// hasOnlyOptions reports whether nothing but options, and the "run" of "go run", stands before the program's file.
func hasOnlyOptions(args []string) bool {
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") && arg != "run" {
			return arg == sourceFile
		}
	}
	return true
}

// withoutEnv returns the command that "env NAME=VALUE COMMAND" starts. Any other is returned as it is.
func withoutEnv(command []string) []string {
	if len(command) == 0 || stem(command[0]) != "env" {
		return command
	}
	isProgram := func(word string) bool { return !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") }
	return command[1+slices.IndexFunc(command[1:], isProgram):]
}

// stem returns a program's name without its folder and version: "python" for /usr/bin/python3.11.
func stem(program string) string {
	return strings.TrimRight(strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe"), "0123456789.-")
}

// relocated returns the language with its interpreter looked up on the PATH, and
// then passed through follow. If either fails, it is returned as it is.
func (l Language) relocated(follow func(path string) (string, error)) Language {
	command := withoutEnv(l.Command)
	found, errFinding := exec.LookPath(command[0])
	path, errFollowing := follow(safefile.Abs(found))
	if cmp.Or(errFinding, errFollowing) == nil {
		l.Command = append([]string{path}, command[1:]...)
	}
	return l
}

// inRealFolder follows the links in a path, except in its last name.
func inRealFolder(path string) (string, error) {
	folder, err := filepath.EvalSymlinks(filepath.Dir(path))
	return filepath.Join(folder, filepath.Base(path)), err
}
