package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/front/web/live"
	"github.com/latch/latch/internal/front/web/serve"
	"github.com/latch/latch/internal/report/render"
)

func (a *app) serveCommand() *cobra.Command {
	var f playFlags
	var port int
	var noOpen bool
	cmd := &cobra.Command{
		Use:   "serve FILE",
		Short: "Play a level in the browser, and see the proofs follow each save",
		Long: `Serve shows a script in your browser. Play it by clicking or typing, and edit the
file in your own editor: each save keeps your place, and the proofs follow.

It listens only on this computer, and its address holds a secret token. It reads
the script and its includes, and writes nothing. Ctrl-C stops it.`,
		Example: `  latch examples dungeon > dungeon.latch
  latch serve dungeon.latch`,
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if port > math.MaxUint16 {
				return usageError(cmd, fmt.Errorf("--port must be at most %d", math.MaxUint16))
			}
			return a.serve(args[0], port, !noOpen, live.Options{Config: f.config, MaxSteps: f.maxSteps})
		},
	}
	f.register(cmd)
	cmd.Flags().Var((*decimal)(&port), "port", "listen on port `N`; 0 picks a free one")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "only print the address, and leave the browser alone")
	return cmd
}

func (a *app) serve(path string, port int, opensBrowser bool, options live.Options) error {
	if info, err := os.Stat(path); path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return errors.New("serve needs a file that it can watch, not standard input or a pipe")
	}
	// Only a file that cannot be read is an error here. Mistakes in it are shown on the page, until they are mended.
	if _, err := grammar.ReadFile(path); err != nil {
		return err
	}
	server, err := serve.Listen(path, port, options)
	if err != nil {
		return err
	}
	a.guard.catchSignals()
	a.printf("%s\n", server.URL())
	if err := a.out.Flush(); err != nil {
		return err
	}
	fmt.Fprintln(a.stderr, a.errStyle.Faint("Serving "+render.Printable(path)+" at this address. Ctrl-C stops."))
	if opensBrowser {
		if err := openBrowser(server.URL()); err != nil {
			fmt.Fprintln(a.stderr, a.errStyle.Faint("No browser could be started, so open the address yourself."))
		}
	}
	if err := server.Serve(a.guard.ctx); err != nil {
		return err
	}
	if cause := context.Cause(a.guard.ctx); !errors.Is(cause, errInterrupted) {
		return cause
	}
	return errStoppedAsMeant
}

// openBrowser asks the system to show an address, and does not wait for that.
func openBrowser(url string) error {
	cmd := exec.Command("xdg-open", url)
	switch runtime.GOOS {
	case "darwin":
		cmd = exec.Command("open", url)
	case "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait()
	return nil
}
