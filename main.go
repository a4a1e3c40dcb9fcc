// Latch plays, tests, compares and proves game level scripts.
package main

import (
	"os"

	"github.com/latch/latch/internal/front/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
