package stonecutter

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Language says how to run a program's text. Take one from [Builtins], or
// give Name, Family and Command.
type Language struct {
	Name string
	// Family is shared by versions of one language, and by compatible languages.
	Family string
	// Command is an interpreter and its arguments, in which {} stands for the program's file.
	Command []string
	// Extension ends the name of that file, as ".py" does.
	Extension string

	compiles bool     // Command makes the executable that is then run
	others   []string // further names of the interpreter
	// probe has arguments with which the interpreter succeeds at once, if it is
	// really there: version managers leave stand-ins on the PATH for what is not installed.
	probe []string
	env   func() []string // what the interpreter needs in order to find itself
}

// The placeholders in a command.
const (
	sourceFile = "{}"
	binaryFile = "{binary}"
)

// Builtins returns the languages that need no declaring.
func Builtins() []Language {
	words := strings.Fields
	pyenv, rbenv := inherit("PYENV_ROOT", "PYENV_VERSION"), inherit("RBENV_ROOT", "RBENV_VERSION")
	// Without these options Java leaves files in the system's temporary folder.
	java := words("java -XX:-UsePerfData -Djava.io.tmpdir=. {}")
	return []Language{
		{
			Name: "python", Family: "python", Extension: ".py", Command: words("python3 {}"),
			others: words("python"), probe: words("-V"), env: pyenv,
		},
		{
			Name: "python2", Family: "python", Extension: ".py", Command: words("python2 {}"),
			others: words("python2.7"), probe: words("-V"), env: pyenv,
		},
		{Name: "ruby", Family: "ruby", Extension: ".rb", Command: words("ruby {}"), probe: words("-v"), env: rbenv},
		{Name: "perl", Family: "perl", Extension: ".pl", Command: words("perl {}"), probe: words("-v")},
		{Name: "php", Family: "php", Extension: ".php", Command: words("php {}"), probe: words("-v")},
		{
			Name: "javascript", Family: "javascript", Extension: ".js", Command: words("node {}"),
			others: words("nodejs"), probe: words("-v"),
		},
		{
			Name: "lua", Family: "lua", Extension: ".lua", Command: words("lua {}"),
			others: words("lua5.4 lua5.3 lua5.1 luajit"), probe: words("-v"),
		},
		{Name: "tcl", Family: "tcl", Extension: ".tcl", Command: words("tclsh {}"), others: words("tclsh9.0 tclsh8.6")},
		{Name: "bash", Family: "sh", Extension: ".sh", Command: words("bash {}")},
		{Name: "sh", Family: "sh", Extension: ".sh", Command: words("sh {}")},
		{Name: "awk", Family: "awk", Extension: ".awk", Command: words("awk -f {}"), others: words("gawk mawk")},
		{
			Name: "c", Family: "c", Extension: ".c", Command: words("cc -w -o {binary} {} -lm"),
			compiles: true, others: words("gcc clang"), probe: words("--version"),
		},
		{
			Name: "cpp", Family: "c", Extension: ".cpp", Command: words("c++ -w -o {binary} {}"),
			compiles: true, others: words("g++ clang++"), probe: words("--version"),
		},
		{
			Name: "go", Family: "go", Extension: ".go", Command: words("go build -o {binary} {}"),
			compiles: true, probe: words("version"), env: goEnv,
		},
		{
			Name: "rust", Family: "rust", Extension: ".rs", Command: words("rustc --edition=2021 -Awarnings -o {binary} {}"),
			compiles: true, probe: words("-V"), env: rustEnv,
		},
		{
			Name: "java", Family: "java", Extension: ".java", Command: java,
			probe: words("-XX:-UsePerfData -version"), env: inherit("JAVA_HOME"),
		},
	}
}

// inherit passes on those of the variables that are set.
func inherit(variables ...string) func() []string {
	return func() (env []string) {
		for _, variable := range variables {
			if value := os.Getenv(variable); value != "" {
				env = append(env, variable+"="+value)
			}
		}
		return env
	}
}

// goEnv keeps Go off the network, and lends it the user's build cache, without
// which each wish would compile the standard library.
func goEnv() []string {
	env := []string{"GOTOOLCHAIN=local", "GO111MODULE=off"}
	if cache, err := os.UserCacheDir(); err == nil {
		env = append(env, "GOCACHE="+filepath.Join(cache, "go-build"))
	}
	return append(env, inherit("GOROOT", "GOCACHE")()...)
}

func rustEnv() []string {
	env := []string{"RUSTUP_AUTO_INSTALL=0"}
	if home, err := os.UserHomeDir(); err == nil {
		env = append(env, "RUSTUP_HOME="+filepath.Join(home, ".rustup"))
	}
	return append(env, inherit("RUSTUP_HOME", "RUSTUP_TOOLCHAIN")()...)
}

// Check reports what is wrong with the language's command.
func (l Language) Check() error {
	hasFile := func(word string) bool { return strings.Contains(word, sourceFile) }
	switch {
	case len(l.Command) == 0 || l.Command[0] == "" || hasFile(l.Command[0]):
		return errors.New(`the command must start with an interpreter, as in "perl {}"`)
	case !slices.ContainsFunc(l.Command, hasFile):
		return errors.New(`the command needs {} where the program's file goes, as in "perl {}"`)
	}
	return nil
}
