package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/guagua-go/guagua/plugins/suggest"
)

// arguments checks their number, and says what a stray one probably was.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing: write %s %s", cmd.Parent().Name(), cmd.Use)
		case len(args) <= most:
			return nil
		case cmd.Flags().Lookup("input") != nil:
			return fmt.Errorf("%q is an argument too many: give each input its own -i, quote a glob, and put no spaces in a list or in -D key=value", args[most])
		}
		return fmt.Errorf("%q is an argument too many: write %s %s", args[most], cmd.Parent().Name(), cmd.Use)
	}
}

// explainFlag adds a suggestion to an unknown flag.
func explainFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || cmd.Flags().Lookup("define") == nil {
		return err
	}
	var flags []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if !f.Hidden && unknown.GetSpecifiedShortnames() == "" {
			flags = append(flags, f.Name)
		}
	})
	if meant, ok := suggest.Nearest(unknown.GetSpecifiedName(), flags); ok {
		return fmt.Errorf("%w; did you mean --%s?", err, meant)
	}
	return fmt.Errorf("%w; a plugin's options are set with -D key=value", err)
}
