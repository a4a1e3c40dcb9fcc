package ink

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
)

// compile has an installed compiler turn a story's source into JSON. Both take the same arguments.
func compile(path string) (string, error) {
	for _, program := range []string{"inklecate", "inkjs-compiler"} {
		if _, err := exec.LookPath(program); err == nil {
			return compileWith(program, path)
		}
	}
	return "", errors.New(`this is a story's source, and Latch reads its JSON; in Inky choose File, "Export to JSON", or install inklecate`)
}

func compileWith(program, path string) (string, error) {
	dir, err := os.MkdirTemp("", "latch-ink")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	target := filepath.Join(dir, "story.json")
	cmd := exec.CommandContext(ctx, program, "-o", target, "."+string(filepath.Separator)+filepath.Base(path))
	cmd.Dir = filepath.Dir(path) // from which an INCLUDE starts
	said, err := cmd.CombinedOutput()
	compiled, missing := grammar.ReadFile(target)
	if err != nil || missing != nil {
		return "", fmt.Errorf("%s cannot compile the story: %s", program, prose.Clip(strings.Join(strings.Fields(string(said)), " "), 600))
	}
	return compiled.Text, nil
}
