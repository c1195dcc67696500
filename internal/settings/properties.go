package settings

import (
	"fmt"
	"strings"

	"github.com/magiconair/properties"
)

// parseProperties reads Java's format, without expanding ${...}. The library
// keeps no line numbers, so it is given one entry at a time.
func parseProperties(text string) ([]property, error) {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	entries, err := splitEntries(text)
	if err != nil {
		return nil, err
	}
	var found []property
	for _, e := range entries {
		parsed, err := loader.LoadBytes([]byte(e.text))
		if err != nil {
			return nil, fmt.Errorf(`line %d: write key=value, with \\ for a backslash and four hexadecimal digits after \u`, e.line)
		}
		for key, value := range parsed.Map() {
			found = append(found, property{key: key, text: value, line: e.line})
		}
	}
	return found, nil
}

// An entry is a key and value, unparsed, and the line on which they start.
type entry struct {
	text string
	line int
}

// splitEntries joins continued lines and drops comments. Unlike Java, it also
// drops the blanks at the end of a line, which nobody can see.
func splitEntries(text string) ([]entry, error) {
	const blanks = " \t\f"
	// The empty last line ends an entry that the file leaves continued.
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)+"\n", "\n")
	var entries []entry
	var pending []string
	for i, raw := range lines {
		line := strings.Trim(raw, blanks)
		if len(pending) == 0 && (line == "" || line[0] == '#' || line[0] == '!') {
			continue
		}
		backslashes := len(line) - len(strings.TrimRight(line, `\`))
		switch {
		case len(entries) == maxSettings:
			return nil, errTooMany
		case backslashes%2 == 0:
			entries = append(entries, entry{strings.Join(pending, "") + line, i + 1 - len(pending)})
			pending = nil
		case strings.HasSuffix(raw, `\`):
			pending = append(pending, strings.TrimSuffix(line, `\`))
		default:
			return nil, fmt.Errorf(`line %d: blanks follow the last backslash: remove them to continue the line, or write \u0020 for a space`, i+1)
		}
	}
	return entries, nil
}
