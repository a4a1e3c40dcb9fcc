//go:build unix

package testkit

import (
	"syscall"
	"time"
)

// ProcessorTime returns how long this process has kept the processors busy. A benchmark that reads it is not misled by other work.
func ProcessorTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
