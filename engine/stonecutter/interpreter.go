package stonecutter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/latch/latch/engine/stonecutter/internal/scratch"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/safefile"
)

// maxWritten is how much a program may write before it is stopped.
const maxWritten = 1 << 20

// A runner runs a program's text, and returns what it printed or why that does
// not count. An error is no verdict on the program.
type runner func(ctx context.Context, program string) (output string, refusal *Refusal, err error)

// A MissingError lists the languages of a cycle that this computer cannot run.
type MissingError []Missing

// Missing is one language that cannot be run.
type Missing struct {
	At      int // its place in the cycle, or -1 if it is needed for its regexes
	Message string
}

func (e MissingError) Error() string {
	var lines []string
	for _, m := range e {
		lines = append(lines, m.Message)
	}
	return strings.Join(lines, "\n")
}

// findAll returns a runner for each language.
func findAll(ctx context.Context, cycle []Language, limits timeLimits) ([]runner, error) {
	runners, errs := make([]runner, len(cycle)), make([]error, len(cycle))
	var wg sync.WaitGroup
	for i, l := range cycle {
		wg.Go(func() {
			in := &interpreter{Language: l, limits: limits}
			runners[i], errs[i] = in.run, in.find(ctx)
		})
	}
	wg.Wait()
	var missing MissingError
	for i, err := range errs {
		if err != nil {
			missing = append(missing, Missing{i, fmt.Sprintf("cannot run %s: %v", cycle[i].Name, err)})
		}
	}
	if missing != nil {
		return nil, cmp.Or(context.Cause(ctx), error(missing))
	}
	return runners, nil
}

// An interpreter is a language as this computer has it. It may be a compiler.
type interpreter struct {
	Language
	limits timeLimits
	path   string
}

// find looks for an interpreter that works, under each of its names.
func (in *interpreter) find(ctx context.Context) error {
	if err := in.Check(); err != nil {
		return err
	}
	var broken error
	for _, command := range slices.Concat(in.Command[:1], in.others) {
		path, err := exec.LookPath(command)
		if err != nil {
			continue
		}
		if in.path = safefile.Abs(path); in.probe != nil {
			err = in.try(ctx)
		}
		if err == nil {
			return nil
		}
		broken = cmp.Or(broken, err)
	}
	if filepath.Base(in.Command[0]) != in.Command[0] {
		return fmt.Errorf("there is no executable file %s", in.Command[0])
	}
	return cmp.Or(broken, fmt.Errorf("%s is not installed, or is not on the PATH", in.Command[0]))
}

func (in *interpreter) try(ctx context.Context) error {
	return inFolder(func(folder scratch.Folder) error {
		result, err := folder.Run(ctx, in.job(in.probe, in.limits.Compile))
		if err == nil && result.End != scratch.Succeeded {
			err = fmt.Errorf("%s does not work: %s", in.path, cmp.Or(summary(result.Stderr), result.Status))
		}
		return err
	})
}

func (in *interpreter) job(args []string, limit time.Duration) scratch.Job {
	job := scratch.Job{Args: slices.Concat([]string{in.path}, args), Time: limit, Output: maxWritten}
	if in.env != nil {
		job.Env = in.env()
	}
	return job
}

func inFolder(use func(scratch.Folder) error) error {
	folder, err := scratch.New()
	if err != nil {
		return fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	return cmp.Or(use(folder), folder.Remove())
}

// run is a [runner].
func (in *interpreter) run(ctx context.Context, program string) (output string, refusal *Refusal, err error) {
	err = inFolder(func(folder scratch.Folder) error {
		source, binary := folder.Path("program"+in.Extension), folder.Path("program.exe")
		if err := os.WriteFile(source, []byte(program), 0o600); err != nil {
			return err
		}
		files := strings.NewReplacer(sourceFile, source)
		if in.compiles {
			files = strings.NewReplacer(sourceFile, source, binaryFile, binary)
		}
		var args []string
		for _, arg := range in.Command[1:] {
			args = append(args, files.Replace(arg))
		}
		job := in.job(args, in.limits.Run)
		if in.compiles {
			result, err := folder.Run(ctx, in.job(args, in.limits.Compile))
			refusal = in.judgeCompiler(result, binary)
			if err != nil || refusal != nil {
				return err
			}
			job.Args, job.Env = []string{binary}, nil
		}
		result, err := folder.Run(ctx, job)
		if result.End == scratch.Failed && result.Stderr == "" {
			result.Stderr = folder.Hide(result.Stdout) // where PHP complains
		}
		output, refusal = result.Stdout, in.judge(result)
		return err
	})
	if err != nil {
		return "", nil, cmp.Or(context.Cause(ctx), fmt.Errorf("cannot run %s: %w", in.Name, err))
	}
	return output, refusal, nil
}

func (in *interpreter) judgeCompiler(result scratch.Result, binary string) *Refusal {
	switch result.End {
	case scratch.TimedOut:
		return refuse(Timeout, "the %s program was still compiling after %s, and was stopped", in.Name, seconds(in.limits.Compile))
	case scratch.Succeeded:
		// Go makes an archive of a package other than main.
		if _, err := exec.LookPath(binary); errors.Is(err, os.ErrPermission) || errors.Is(err, os.ErrNotExist) {
			return in.failure("compiled to nothing that can be run", result)
		}
		return nil
	}
	return in.failure("did not compile", result)
}

func (in *interpreter) judge(result scratch.Result) *Refusal {
	switch {
	case result.End == scratch.Failed:
		return in.failure("ended with "+result.Status, result)
	case result.End == scratch.TimedOut:
		return refuse(Timeout, "the %s program was still running after %s, and was stopped", in.Name, seconds(in.limits.Run))
	case result.End == scratch.Flooded && len(result.Stdout) <= maxWritten:
		return refuse(TooLong, "the %s program wrote over 1 MiB to standard error, and was stopped", in.Name)
	case result.End == scratch.Flooded:
		return refuse(TooLong, "the output may have at most %d characters (rule 1), but the %s program printed over 1 MiB, and was stopped",
			maxOutput, in.Name)
	}
	return nil
}

func (in *interpreter) failure(how string, result scratch.Result) *Refusal {
	refusal := refuse(Failed, "the text must run as %s (rule 5), but it %s", in.Name, how)
	if complaint := strings.Trim(result.Stderr, "\r\n"); complaint != "" {
		refusal.Complaint, refusal.summary = Excerpt(strings.ReplaceAll(complaint, "\r\n", "\n"), 8), summary(complaint)
	}
	return refusal
}

// summary returns the line of a complaint that is likeliest to say what is wrong.
func summary(complaint string) string {
	lines := strings.Split(strings.TrimSpace(complaint), "\n")
	i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(strings.ToLower(line), "error") })
	return strings.Clone(prose.Clip(strings.TrimSpace(lines[max(i, 0)]), 160))
}

func seconds(d time.Duration) string { return fmt.Sprintf("%g s", d.Seconds()) }
