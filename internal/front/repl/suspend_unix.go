//go:build unix

package repl

import (
	"syscall"
	"time"
)

// suspend stops the job, as Ctrl-Z does. Readline's own way waits for ever if no shell controls jobs, and so nothing stops.
func (e *editor) suspend() {
	e.lines.Clean()
	e.lines.Terminal.ExitRawMode()
	syscall.Kill(0, syscall.SIGTSTP)
	time.Sleep(100 * time.Millisecond) // another thread may be the one to take the signal
	e.lines.Terminal.EnterRawMode()
}
