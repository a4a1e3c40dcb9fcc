package cli

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/interp"
)

// playFlags are the flags of every command that plays scripts.
type playFlags struct {
	config   interp.Config
	maxSteps int
}

func (f *playFlags) register(cmd *cobra.Command) {
	f.maxSteps = interp.DefaultMaxSteps
	cmd.Flags().Var((*count)(&f.maxSteps), "max-steps", "stop a run after `N` statements and loop rounds")
	cmd.Flags().BoolVar(&f.config.AllowExec, "allow-exec", false, "let a script run the programs in it")
	f.registerBudgets(cmd)
}

// registerBudgets adds the solver's budgets.
func (f *playFlags) registerBudgets(cmd *cobra.Command) {
	f.config.Timeout, f.config.MaxMemory = time.Minute, 2<<30
	cmd.Flags().Var((*duration)(&f.config.Timeout), "timeout", "the time budget for a question to the solver, such as 500ms, 20s or 5m")
	cmd.Flags().Var((*size)(&f.config.MaxMemory), "max-memory", "the memory budget, such as 512MiB or 4GiB")
	cmd.ValidArgsFunction = completeFiles("latch")
}

// applyMemoryBudget puts --max-memory into effect, for a command that has that flag.
// Its default is only for the solver, but a budget that is asked for binds the whole process.
func (a *app) applyMemoryBudget(cmd *cobra.Command, _ []string) {
	flag := cmd.Flags().Lookup("max-memory")
	if flag == nil {
		return
	}
	budget := int64(*flag.Value.(*size))
	collectWithin(budget)
	if flag.Changed {
		a.guard.limitMemory(budget)
	}
}

// limitTimeOf makes a command's --timeout the budget for all that it does, loading included.
func (a *app) limitTimeOf(cmd *cobra.Command) {
	a.guard.limitTime(time.Duration(*cmd.Flags().Lookup("timeout").Value.(*duration)))
}

// workers returns how many scripts a command may play at once. Each may use the
// whole of the solver's memory budget, so under --max-memory they take turns.
func workers(cmd *cobra.Command) int {
	if cmd.Flags().Changed("max-memory") {
		return 1
	}
	return runtime.GOMAXPROCS(0)
}

// adviceTime is the solver's time for extras that the user has not asked for, such as the fatal step in a diff.
const adviceTime = 2 * time.Second

// advice returns the budgets for those extras: the short one, unless --timeout is given.
func (f *playFlags) advice(cmd *cobra.Command) game.Options {
	if cmd.Flags().Changed("timeout") {
		return game.Options{Timeout: f.config.Timeout, MaxMemory: f.config.MaxMemory}
	}
	return game.Options{Timeout: adviceTime, MaxMemory: f.config.MaxMemory}
}

// A count is a flag that takes a number of 1 or more, and reads 010 as ten, not as octal.
type count int

func (c *count) Type() string   { return "N" }
func (c *count) String() string { return strconv.Itoa(int(*c)) }

func (c *count) Set(text string) error {
	if err := (*decimal)(c).Set(text); err != nil || *c < 1 {
		return errors.New("it must be a whole number of 1 or more")
	}
	return nil
}

// A decimal is a flag like a count that may also be 0.
type decimal int

func (d *decimal) Type() string   { return "N" }
func (d *decimal) String() string { return strconv.Itoa(int(*d)) }

func (d *decimal) Set(text string) error {
	n, err := strconv.Atoi(strings.NewReplacer(",", "", "_", "").Replace(text))
	if err != nil || n < 0 {
		return errors.New("it must be a whole number of 0 or more")
	}
	*d = decimal(n)
	return nil
}

// A duration is a flag that takes a length of time; a bare number is seconds.
type duration time.Duration

func (d *duration) Type() string   { return "TIME" }
func (d *duration) String() string { return fmt.Sprintf("%gs", time.Duration(*d).Seconds()) }

func (d *duration) Set(text string) error {
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	value, err := time.ParseDuration(text)
	if err != nil || value <= 0 {
		return errors.New("it must be a time above zero, such as 500ms, 20s or 5m")
	}
	*d = duration(value)
	return nil
}

// A size is a flag that takes a number of bytes. K, M, G and T are powers of 1024, however they are spelt.
type size int64

func (s *size) Type() string   { return "SIZE" }
func (s *size) String() string { return fmt.Sprintf("%dMiB", *s>>20) }

func (s *size) Set(text string) error {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I")
	unit := 1.0
	if i := strings.IndexAny(text, "KMGT"); i >= 0 && i == len(text)-1 {
		unit, text = math.Pow(1024, float64(1+strings.IndexByte("KMGT", text[i]))), text[:i]
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if bytes := n * unit; err != nil || !(bytes >= 1<<20 && bytes < 1<<62) {
		return errors.New("it must be a size of at least 1MiB, such as 512MiB or 4GiB")
	}
	*s = size(n * unit)
	return nil
}
