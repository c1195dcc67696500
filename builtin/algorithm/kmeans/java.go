package kmeans

import (
	"fmt"
	"io"
	"strings"

	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
)

// The keys of Java's k-means example, spelt as they are there.
var (
	javaColumns   = plugins.Int("kmeans.column.number", 0, "If above 0, the number of columns that the input must have.").AtLeast("0")
	javaCentroids = plugins.OutputFile("kmeans.centriods.output", "A file that also receives the centroids, as lines such as [1.5, 2].")
	javaTags      = plugins.Text("kmeans.data.output", "", "Refused: guagua.output.dir names the folder for each row's cluster.")
)

func checkJavaOptions(env *plugins.Env, data *input.Description) error {
	if want := javaColumns.Get(env.Settings); want > 0 && want != len(data.Columns) {
		return fmt.Errorf("%s is %d, but the input has %d columns: correct it, or leave columns out with --ignore", javaColumns.Key, want, len(data.Columns))
	}
	if folder := javaTags.Get(env.Settings); folder != "" {
		return fmt.Errorf("in place of %s, set %s=%s, which receives each row's cluster", javaTags.Key, outputDir, folder)
	}
	return nil
}

func writeJavaCentroids(env *plugins.Env, centroids [][]float64) error {
	path := javaCentroids.Get(env.Settings)
	if path == "" {
		return nil
	}
	err := env.Files.Write(path, 0o666, func(w io.Writer) error {
		for _, centroid := range centroids {
			if _, err := fmt.Fprintln(w, strings.ReplaceAll(fmt.Sprint(centroid), " ", ", ")); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("writing %s, as %s asks: %w", path, javaCentroids.Key, err)
	}
	return nil
}
