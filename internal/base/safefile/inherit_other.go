//go:build !linux

package safefile

import "os"

// inherit reports that a draft cannot take an old file's place, as that would lose its owner, its links or its ACL.
func inherit(draft, old *os.File) bool { return false }
