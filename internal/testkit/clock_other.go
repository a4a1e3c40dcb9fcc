//go:build !unix

package testkit

import "time"

// ProcessorTime returns the time of day, since this system does not tell how long the process has worked.
func ProcessorTime() time.Duration { return time.Duration(time.Now().UnixNano()) }
