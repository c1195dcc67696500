package job

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/guagua-go/guagua/builtin"
	"github.com/guagua-go/guagua/core"
	"github.com/guagua-go/guagua/internal/control"
	"github.com/guagua-go/guagua/plugins"
	"github.com/guagua-go/guagua/plugins/phrase"
)

// fingerprint names what a job's results depend on besides its settings.
// Built-in plugins are left out, so that a job outlives an upgrade.
func fingerprint(spec *control.Spec) map[string]string {
	sources := map[string]string{}
	if spec.Plan != nil {
		for _, file := range spec.Plan.Files {
			sources[fmt.Sprintf("input %q", file.Path)] = fmt.Sprintf("%d bytes at %d", file.Size, file.Modified)
		}
	}
	for _, ref := range slices.Concat(spec.Plugins(core.Master), spec.Plugins(1)) {
		isBuiltIn := slices.ContainsFunc(builtin.All(), func(p plugins.Plugin) bool { return p.Name == ref.Name })
		if ref.File == "" && !isBuiltIn {
			sources["the binary that holds plugin "+ref.Name] = hashExecutable()
		}
	}
	for _, file := range spec.Files {
		sources[fmt.Sprintf("plugin %q", file.Path)] = file.SHA256
	}
	return sources
}

var hashExecutable = sync.OnceValue(func() string {
	path, _ := os.Executable()
	file, err := os.Open(path)
	if err != nil {
		return "unreadable"
	}
	defer file.Close()
	sum := sha256.New()
	_, _ = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil))
})

// compare names what has changed since a checkpoint.
func compare(then, now map[string]string) error {
	if changes := differences(then, now, "has gone", "has changed", "is new"); changes != "" {
		return fmt.Errorf("the job cannot be resumed, because %s: put that back as it was, or start a new job", changes)
	}
	return nil
}

// differences names the first few marks that now lacks, alters or adds.
func differences(then, now map[string]string, lacks, alters, adds string) string {
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(then)) {
		if mark, exists := now[name]; !exists {
			changes = append(changes, name+" "+lacks)
		} else if mark != then[name] {
			changes = append(changes, name+" "+alters)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if _, existed := then[name]; !existed {
			changes = append(changes, name+" "+adds)
		}
	}
	return phrase.FirstFew(changes, 10)
}
