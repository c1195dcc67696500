package settings

import "github.com/guagua-go/guagua/plugins"

// A source is where a key is declared.
type source int

const (
	fromRuntime source = iota
	fromPlugin
	fromJava // accepted without effect
)

// A declaration is a known key.
type declaration struct {
	plugins.Spec
	source source
}

// A catalogue holds the keys that are known to one job.
type catalogue struct {
	declarations []*declaration
	spellings    []string
	bySpelling   map[string]*declaration
}

// newCatalogue declares the inert keys last, so that a plugin can give one an
// effect by declaring it.
func newCatalogue(options []plugins.Spec) *catalogue {
	c := &catalogue{bySpelling: map[string]*declaration{}}
	for _, key := range ownKeys() {
		c.declare(key.Declared(), fromRuntime)
	}
	for _, spec := range options {
		c.declare(spec, fromPlugin)
	}
	for _, spec := range inertKeys() {
		c.declare(spec, fromJava)
	}
	return c
}

// declare adds spec. If its key is taken, it adds only the other spellings.
func (c *catalogue) declare(spec plugins.Spec, from source) {
	d := c.bySpelling[spec.Key]
	if d == nil {
		d = &declaration{spec, from}
		c.declarations = append(c.declarations, d)
	}
	for _, spelling := range append([]string{spec.Key}, spec.Aliases...) {
		if c.bySpelling[spelling] == nil {
			c.bySpelling[spelling] = d
			c.spellings = append(c.spellings, spelling)
		}
	}
}

// canonical returns the declared spelling of key, or a foreign key as it is.
func (c *catalogue) canonical(key string) string {
	if d := c.bySpelling[key]; d != nil {
		return d.Key
	}
	return key
}

// check reports a misspelt key or a malformed value.
func (c *catalogue) check(key, value string) error {
	d := c.bySpelling[key]
	if d == nil {
		return c.checkUnknown(key)
	}
	_, err := d.Parse(value)
	return err
}

// meansDefault reports whether text stands for the default of a canonical key.
func meansDefault(key, text string) bool {
	if key != MasterSystem.Key && key != WorkerSystem.Key {
		return false
	}
	return len(MasterSystem.Get(plugins.Settings{MasterSystem.Key: text})) == 0
}
