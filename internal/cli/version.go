package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/guagua-go/guagua/plugins/vec"
)

// version is what the Go toolchain has stamped on the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func (p *Program) versionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Show the version, and the vector instructions in use", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		platform := runtime.GOOS + "/" + runtime.GOARCH
		if *asJSON {
			return p.printJSON(map[string]string{"version": version(), "go": runtime.Version(), "platform": platform, "kernels": vec.Tier()})
		}
		_, err := fmt.Fprintf(p.Stdout, "guagua %s, %s, %s, %s kernels\n", version(), runtime.Version(), platform, vec.Tier())
		return err
	}
	return cmd
}
