package cli

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/guagua-go/guagua/internal/job"
	"github.com/guagua-go/guagua/internal/scaffold"
)

func (p *Program) newCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new " + strings.Join(scaffold.Languages, "|") + " DIR",
		Short: "Start a plugin of your own",
		Long: "Start a plugin of your own. `make -C DIR` then builds DIR/plugin.wasm.\n" +
			"With --native it builds DIR/guagua instead: this command with your Go plugin compiled in.",
		Args: arguments(2, 2),
	}
	kind := cmd.Flags().String("kind", scaffold.Kinds[0], "the `kind` of plugin: "+strings.Join(scaffold.Kinds, ", "))
	native := cmd.Flags().Bool("native", false, "a native Go plugin, and not a WASM guest")
	checkout := cmd.Flags().String("checkout", "", "the `folder` of Guagua's source, for --native (default: the one that you are in, or that built this command)")
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		project := scaffold.Project{Language: strings.ToLower(args[0]), Kind: strings.ToLower(*kind), Dir: args[1]}
		product := "plugin.wasm"
		if *native || *checkout != "" {
			product = "guagua"
			project.Checkout, err = findCheckout(*checkout)
		}
		if err := errors.Join(err, project.Check()); err != nil {
			return job.UsageError{Err: err}
		}
		if err := project.Write(); err != nil {
			return err
		}
		fmt.Fprintf(p.Stderr, "Wrote the plugin %s to %s. Run make there to build %s.\n", project.Name(), project.Dir, product)
		return nil
	}
	return cmd
}

func findCheckout(given string) (string, error) {
	_, source, _, _ := runtime.Caller(0)
	places := []string{".", source}
	if given != "" {
		places = []string{given}
	}
	if checkout, ok := scaffold.FindCheckout(places...); ok {
		return checkout, nil
	}
	return "", errors.New("a native plugin is built against Guagua's source: give its folder with --checkout")
}
