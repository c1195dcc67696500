package cli

import (
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/guagua-go/guagua/internal/scoring"
)

// widestConfusion is the most classes whose matrix is shown as a table.
const widestConfusion = 30

func (p *Program) evaluateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "evaluate MODEL",
		Short:   "Show how well a model fits some rows",
		Example: "  guagua evaluate model.json -i test.csv",
		Args:    arguments(1, 1),
	}
	flags := addSettingFlags(cmd.Flags(), scoringFlags...).withFiles(cmd.Flags())
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return p.withModel(cmd, flags, args[0], func(j scoring.Job) error {
			e, err := j.Evaluate(cmd.Context())
			if err != nil {
				return err
			} else if *asJSON {
				return p.printJSON(e)
			}
			table := p.table()
			writeEvaluation(table, e, j.Model.ClassNames)
			return table.Flush()
		})
	}
	return cmd
}

func writeEvaluation(w io.Writer, e scoring.Evaluation, classes []string) {
	fmt.Fprintf(w, "rows\t%d\n", e.Rows)
	switch {
	case e.Classified != nil:
		auc := figure(e.AUC, "only one class occurs")
		if e.AUC != nil && len(classes) > 2 {
			auc += " (the mean of each class against the rest)"
		}
		fmt.Fprintf(w, "accuracy\t%.6g\nlog-loss\t%.6g\nAUC\t%s\n\n", e.Accuracy, *e.Loss, auc)
		writeConfusion(w, e.Confusion, classes)
	case e.Regressed != nil:
		fmt.Fprintf(w, "RMSE\t%.6g\nmean squared error\t%.6g\nR²\t%s\n", e.RMSE, e.MSE, figure(e.R2, "the label is constant"))
	default:
		fmt.Fprintf(w, "inertia\t%.9g\n", *e.Inertia)
	}
}

// figure shows a number, or why there is none.
func figure(x *float64, why string) string {
	if x == nil {
		return "undefined, as " + why
	}
	return fmt.Sprintf("%.6g", *x)
}

func writeConfusion(w io.Writer, matrix [][]float64, classes []string) {
	if len(classes) > widestConfusion {
		fmt.Fprintf(w, "The confusion matrix is shown for up to %d classes. --json gives it for up to %d.\n", widestConfusion, scoring.MostConfused)
		return
	}
	fmt.Fprint(w, `actual \ predicted`)
	for _, class := range classes {
		fmt.Fprint(w, "\t", cell(class))
	}
	for i, counts := range matrix {
		fmt.Fprint(w, "\n", cell(classes[i]))
		for _, count := range counts {
			fmt.Fprint(w, "\t", strconv.FormatFloat(count, 'g', 12, 64))
		}
	}
	fmt.Fprintln(w)
}
