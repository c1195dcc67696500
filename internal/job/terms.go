package job

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/guagua-go/guagua/internal/control"
	"github.com/guagua-go/guagua/internal/election"
	"github.com/guagua-go/guagua/internal/settings"
	"github.com/guagua-go/guagua/plugins/store"
)

// ownToHost lists the keys, and the families of keys, that may differ between
// the commands of one job.
var ownToHost = []string{
	settings.LogLevel.Key, settings.OutputFile.Key, settings.CheckpointDir.Key, settings.Masters.Key, "guagua.join.", "guagua.zk.",
}

// terms are the settings, input and plugins that a job's commands must agree
// on. They lie in the shared folder, being of any size.
type terms map[string]string

func termsOf(spec *control.Spec) terms {
	t := fingerprint(spec)
	for key, text := range spec.Settings {
		if !among(ownToHost, key) {
			t[key] = text
		}
	}
	t[settings.Workers.Key] = strconv.Itoa(spec.Workers)
	return t
}

// write returns the file's name, which no other terms have.
func (t terms) write(folder *election.Folder) (name string, err error) {
	text, err := json.Marshal(t)
	if err != nil {
		return "", err
	}
	name = fmt.Sprintf("terms-%.8x", sha256.Sum256(text))
	return name, folder.Tree.Write(store.Join(folder.Path, name), 0o600, store.Bytes(text))
}

// check names the ways in which t differs from the job's own terms.
func (t terms) check(folder *election.Folder, name string) error {
	text, err := store.ReadFile(folder.Tree, store.Join(folder.Path, name))
	if err != nil {
		return fmt.Errorf("%s must name the same folder for every command: %w", settings.CheckpointDir.Key, err)
	}
	var agreed terms
	if err := json.Unmarshal(text, &agreed); err != nil {
		return err
	}
	if found := differences(agreed, t, "is missing", "differs", "is extra"); found != "" {
		return fmt.Errorf("here %s: give every command the same, or use another name", found)
	}
	return nil
}
