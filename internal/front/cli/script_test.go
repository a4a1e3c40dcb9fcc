package cli_test

import (
	"testing"

	"github.com/latch/latch/internal/testkit/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

func TestScripts(t *testing.T) { clitest.Scripts(t) }
