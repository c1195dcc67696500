package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/guagua-go/guagua/internal/job"
	"github.com/guagua-go/guagua/internal/scoring"
	"github.com/guagua-go/guagua/plugins/model/onnx"
	"github.com/guagua-go/guagua/plugins/store"
)

func (p *Program) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export MODEL -o FILE.onnx",
		Short:   "Write a model as ONNX, with its preprocessing",
		Example: "  guagua export model.json -o model.onnx",
		Args:    arguments(1, 1),
	}
	output := cmd.Flags().StringP("output", "o", "", "the `file` to write")
	flags := addSettingFlags(cmd.Flags(), pluginFlag).withFiles(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *output == "" {
			return job.UsageError{Err: errors.New("name the file to write, as in -o model.onnx")}
		}
		return p.withModel(cmd, flags, args[0], func(j scoring.Job) error {
			file, err := onnx.Export(j.Model)
			if err != nil {
				return err
			}
			return j.WriteFile(*output, store.Bytes(file))
		})
	}
	return cmd
}
