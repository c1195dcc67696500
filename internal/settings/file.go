package settings

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of one file. The complete configuration of a Hadoop job has a few
// thousand settings in a few hundred KiB.
const (
	maxFileSize = 4 << 20
	maxSettings = 20_000
)

var errTooMany = fmt.Errorf("there are more than %d settings, the limit for one file", maxSettings)

// A property is a setting as a file holds it.
type property struct {
	key, text string
	line      int
	final     bool
}

// LoadSite loads guagua-site.xml from $GUAGUA_CONF_DIR, if the variable is set
// and the file exists. A folder that does not exist is an error.
func (s *Set) LoadSite() error {
	dir := os.Getenv("GUAGUA_CONF_DIR")
	if dir == "" {
		return nil
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("GUAGUA_CONF_DIR is %s, which is not a folder: name the one that holds guagua-site.xml, or unset it", dir)
	}
	if err := s.LoadFile(filepath.Join(dir, "guagua-site.xml")); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// LoadFile loads Hadoop XML, Java properties or YAML, as the extension says.
// The file may hold 20,000 settings in 4 MiB. On error, s is unchanged.
func (s *Set) LoadFile(path string) error {
	data, err := readFile(path)
	if err != nil {
		return fmt.Errorf("cannot read settings: %w", err)
	}
	properties, err := parse(filepath.Ext(path), data)
	if err == nil {
		err = checkProperties(properties)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	s.files = append(s.files, path)
	for _, p := range properties {
		origin := fmt.Sprintf("%s line %d", path, p.line)
		s.given = append(s.given, setting{key: p.key, text: p.text, origin: origin, inFile: true, final: p.final})
	}
	return nil
}

func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than %d MiB, the limit for a file of settings", path, maxFileSize>>20)
	}
	return data, err
}

func parse(extension string, data []byte) ([]property, error) {
	charset, err := declaredEncoding(data)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.String(unicode.BOMOverride(charset.NewDecoder()), string(data))
	if err != nil {
		return nil, err
	}
	switch strings.ToLower(extension) {
	case ".xml":
		return parseXML(text)
	case ".properties":
		return parseProperties(text)
	case ".yaml", ".yml":
		return parseYAML(text)
	}
	return nil, errors.New("the name does not tell the format: end it in .xml, .properties, .yaml or .yml")
}

func checkProperties(properties []property) error {
	if len(properties) > maxSettings {
		return errTooMany
	}
	for _, p := range properties {
		if p.key == "" {
			return fmt.Errorf("line %d: a setting has no name: give it one or remove it", p.line)
		}
		// Decoding leaves U+FFFD for bytes that it cannot read.
		if strings.ContainsAny(p.key+p.text, "\x00\ufffd") {
			return fmt.Errorf("line %d: a character cannot be read: save the file as UTF-8", p.line)
		}
	}
	return nil
}
