package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/latch/latch/internal/front/lsp"
)

func (a *app) lspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor over standard input and output",
		Long: `Lsp is a language server: errors as you type, quick fixes, completion, hover,
go to definition, rename, symbols, formatting and semantic tokens. It never runs
a script's programs.`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			orderly, err := lsp.Serve(cmd.Context(), a.stdin, a.stdout, version())
			return cmp.Or(err, answer(orderly))
		},
	}
	cmd.Flags().Bool("stdio", true, "accepted because some editors pass it")
	return cmd
}
