// Package scaffold writes the projects of `guagua new`.
package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guagua-go/guagua/plugins/sdk"
	"github.com/guagua-go/guagua/plugins/suggest"
)

const (
	module = "github.com/guagua-go/guagua"
	// placeholder stands for the plugin's name in the SDKs' projects.
	placeholder = "my-plugin"
)

// The choices of a Project.
var (
	Languages = []string{"go", "rust", "c", "assemblyscript"}
	// Kinds worker and master give an algorithm, whose halves work alone too.
	Kinds = []string{"algorithm", "worker", "master", "interceptor", "serializer", "coordinator"}
)

// A Project is a new plugin's source.
type Project struct {
	Language, Kind string
	Dir            string
	// Checkout, if set, makes it a native plugin, built against that checkout.
	Checkout string
}

// Name returns the plugin's name, which comes from its folder. It suits every
// language's packages too.
func (p Project) Name() string {
	dir, _ := filepath.Abs(p.Dir)
	name := strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(filepath.Base(dir)), "-"), "-")
	if name == "" || name[0] < 'a' || name == "guagua" {
		return placeholder
	}
	return name
}

// Check reports why the project cannot be written.
func (p Project) Check() error {
	if err := errors.Join(oneOf("language", p.Language, Languages), oneOf("kind", p.Kind, Kinds)); err != nil {
		return err
	}
	if entries, err := os.ReadDir(p.Dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty: name a new folder", p.Dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if p.Checkout != "" && p.Language != "go" {
		return errors.New("only Go plugins can be native")
	}
	return nil
}

func oneOf(what, value string, choices []string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%q is no %s: %s", value, what, suggest.Hint(value, choices, "choose from "+strings.Join(choices, ", ")))
}

// Write writes a project that has passed Check.
func (p Project) Write() error {
	kind := p.Kind
	if kind == "worker" || kind == "master" {
		kind = "algorithm"
	}
	fill := strings.NewReplacer(
		placeholder, p.Name(),
		"CHECKOUT", strconv.Quote(p.Checkout),
		module+"/plugins/sdk/go/guagua", "guest/guagua",
	)
	if p.Checkout == "" {
		return errors.Join(
			copyTree(path.Join(p.Language, "guagua"), filepath.Join(p.Dir, "guagua"), fill),
			copyTree(path.Join(p.Language, "project"), p.Dir, fill),
			copyTree(path.Join(p.Language, kind), p.Dir, fill),
		)
	}
	sums, err := os.ReadFile(filepath.Join(p.Checkout, "go.sum"))
	return errors.Join(err,
		copyTree("native/project", p.Dir, fill),
		copyTree(path.Join("native", kind), p.Dir, fill),
		os.WriteFile(filepath.Join(p.Dir, "go.sum"), sums, 0o666),
	)
}

// copyTree leaves out tests, and drops the suffix that hides a file from the
// tools of this checkout.
func copyTree(from, to string, fill *strings.Replacer) error {
	return fs.WalkDir(sdk.Files, from, func(source string, entry fs.DirEntry, err error) error {
		if err != nil || strings.HasSuffix(source, "_test.go") {
			return err
		}
		target := filepath.Join(to, strings.TrimSuffix(strings.TrimPrefix(source, from), ".tmpl"))
		if entry.IsDir() {
			return os.MkdirAll(target, 0o777)
		}
		if filepath.Base(target) == "gitignore" {
			target = filepath.Join(filepath.Dir(target), ".gitignore")
		}
		text, err := sdk.Files.ReadFile(source)
		if err != nil {
			return err
		}
		return os.WriteFile(target, []byte(fill.Replace(string(text))), 0o666)
	})
}

// FindCheckout returns the checkout of Guagua that holds one of the folders.
func FindCheckout(folders ...string) (string, bool) {
	for _, folder := range folders {
		for dir, _ := filepath.Abs(folder); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if text, _ := os.ReadFile(filepath.Join(dir, "go.mod")); strings.HasPrefix(string(text), "module "+module+"\n") {
				return dir, true
			}
		}
	}
	return "", false
}
