package kmeans

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/input"
	"github.com/guagua-go/guagua/plugins/input/text"
	"github.com/guagua-go/guagua/plugins/store"
)

// readCentroids reads the file that kmeans.init names.
func readCentroids(env *plugins.Env, data *input.Description) ([]float64, error) {
	path := initFile.Get(env.Settings)
	content, err := store.ReadFile(env.Files, path)
	if err != nil {
		return nil, fmt.Errorf("%s must name a file of centroids, or be left out for a k-means|| start: %w", initFile.Key, err)
	}
	var centroids []float64
	if content = bytes.TrimLeft(content, "\uFEFF \t\r\n"); bytes.IndexAny(content, "[{") == 0 {
		centroids, err = readJSON(content, data)
	} else {
		centroids, err = readTable(env, path, data)
	}
	switch k, want := len(centroids)/data.Width(), clusters.Get(env.Settings); {
	case err != nil:
	case k == 0:
		err = errors.New("it holds no centroids")
	case k != want && isSet(clusters, env.Settings):
		err = fmt.Errorf("it holds %d centroids, but %s is %d: leave that out", k, clusters.Key, want)
	default:
		return centroids, nil
	}
	return nil, fmt.Errorf("%s=%s: %w", initFile.Key, path, err)
}

// readTable reads centroids as rows of the input are read for a prediction.
func readTable(env *plugins.Env, path string, data *input.Description) (centroids []float64, err error) {
	reading := text.Env{Settings: plugins.Settings{}}
	for _, key := range []string{"guagua.data.separator", "guagua.data.header", "guagua.data.decimal"} {
		if value, ok := env.Settings[key]; ok {
			reading.Settings[key] = value
		}
	}
	if scheme := store.Scheme(path); scheme != "" {
		reading.Plugins = []plugins.Plugin{{Name: scheme, Store: func(plugins.Settings) (store.Store, error) { return env.Files, nil }}}
	}
	stream, err := text.NewStream(reading, []string{path}, text.Request{Columns: data.Columns})
	if err != nil {
		return nil, err
	}
	counts, err := stream.Run(1, func(int, *text.Batch) error { return nil }, func(_ int, batch *text.Batch) error {
		centroids = append(centroids, batch.Features...)
		return nil
	})
	if err == nil && counts.Filled+counts.Unseen > 0 {
		err = errors.New("a value is missing, or is a category that the input lacks: give every centroid in full")
	}
	return centroids, err
}

// readJSON reads a model, a list of centroids, or one list for each centroid as
// Java's example writes them.
func readJSON(content []byte, data *input.Description) (centroids []float64, err error) {
	for decoder := json.NewDecoder(bytes.NewReader(content)); ; {
		var value json.RawMessage
		if err := decoder.Decode(&value); err == io.EOF {
			return centroids, nil
		} else if err != nil {
			return nil, fmt.Errorf("it starts like JSON, but is not: %w", err)
		}
		rows, err := centroidsIn(value, data.Features)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if len(row) != data.Width() || slices.Contains(row, nil) {
				return nil, fmt.Errorf("centroid %d does not have one number for each of the input's %d features", len(centroids)/data.Width()+1, data.Width())
			}
			for _, x := range row {
				centroids = append(centroids, *x)
			}
		}
	}
}

// centroidsIn gives nil for a null, which would otherwise pass for 0.
func centroidsIn(value json.RawMessage, features []string) ([][]*float64, error) {
	var model struct {
		Features  []string
		Centroids [][]*float64
	}
	var one []*float64
	switch {
	case json.Unmarshal(value, &one) == nil:
		return [][]*float64{one}, nil
	case json.Unmarshal(value, &model.Centroids) != nil && json.Unmarshal(value, &model) != nil:
		return nil, errors.New("it is JSON, but neither a model nor lists of numbers")
	case model.Features != nil && !slices.Equal(model.Features, features):
		return nil, fmt.Errorf("the model's features (%.100s) are not the input's (%.100s)", strings.Join(model.Features, ", "), strings.Join(features, ", "))
	}
	return model.Centroids, nil
}
