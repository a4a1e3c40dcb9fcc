//go:build !windows

package render

import "os"

func enableEscapes(*os.File) bool { return true }
