package test_test

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/guagua-go/guagua/builtin"
	"github.com/guagua-go/guagua/internal/catalog"
	"github.com/guagua-go/guagua/internal/settings"
	"github.com/guagua-go/guagua/internal/testenv"
)

//go:generate go test . -run=TestTheSettingsReference -update

var update = flag.Bool("update", false, "write docs/settings.md again")

func TestTheSettingsReferenceIsCurrent(t *testing.T) {
	const path = "../docs/settings.md"
	page := bytes.NewBufferString("# Settings\n\n`make generate` writes this page from the declarations. [The command](command.md#settings) says how to set them.\n\n")
	all, err := catalog.New(builtin.All(), nil)
	if err == nil {
		err = settings.WriteReference(page, all.Options())
	}
	if err == nil && *update {
		err = os.WriteFile(path, page.Bytes(), 0o666)
	}
	if stored, _ := os.ReadFile(path); err != nil || !bytes.Equal(stored, page.Bytes()) {
		t.Errorf("%s is out of date: run make generate (%v)", path, err)
	}
}

// sources returns the text of the checkout's files that have a suffix, by path.
func sources(t *testing.T, suffix string) map[string]string {
	texts := map[string]string{}
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != ".." && entry.IsDir() && regexp.MustCompile(`^(\..*|target|node_modules)$`).MatchString(entry.Name()) {
			return fs.SkipDir
		}
		if err == nil && strings.HasSuffix(path, suffix) {
			var text []byte
			text, err = os.ReadFile(path)
			texts[path] = string(text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

func blocks(page, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		found = append(found, match[1])
	}
	return found
}

// Each page's console blocks run in one folder that has the examples. In the
// output that they show, … stands for anything.
func TestConsoleExamplesGiveWhatTheyShow(t *testing.T) {
	transcript := regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n((?:[^$].*\n)*)`)
	for path, page := range sources(t, ".md") {
		dir := t.TempDir()
		if err := os.Symlink(filepath.Join(testenv.Root(), "examples"), filepath.Join(dir, "examples")); err != nil {
			t.Fatal(err)
		}
		for _, step := range transcript.FindAllStringSubmatch(strings.Join(blocks(page, "console"), ""), -1) {
			var stderr bytes.Buffer
			cmd := exec.Command("bash", "-o", "pipefail", "-c", step[1])
			cmd.Dir, cmd.Stderr = dir, &stderr
			cmd.Env = append(testenv.Command(t).Env, "PATH="+filepath.Dir(testenv.Binary(t))+":"+os.Getenv("PATH"))
			out, err := cmd.Output()
			want := regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(step[2]), "…", ".*") + "$")
			if err != nil || !want.Match(out) {
				t.Errorf("%s: $ %s\ngave %v\n%s%s\nand not\n%s", path, step[1], err, &stderr, out, step[2])
			}
		}
	}
}

func TestExcerptsComeFromRealFiles(t *testing.T) {
	for language, suffix := range map[string]string{"go": ".go", "rust": ".rs", "c": ".c", "ts": ".ts"} {
		var code strings.Builder
		for _, text := range sources(t, suffix) {
			code.WriteString(text)
		}
		for path, page := range sources(t, ".md") {
			for _, excerpt := range blocks(page, language) {
				if !strings.Contains(code.String(), excerpt) {
					t.Errorf("%s has code that no %s file has:\n%s", path, suffix, excerpt)
				}
			}
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for path, page := range sources(t, ".md") {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
