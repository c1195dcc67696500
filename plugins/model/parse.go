package model

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/guagua-go/guagua/plugins/input"
)

const adviceOnFiles = "give the file that `guagua run -o` wrote, or what `guagua run --json` printed"

// A document is a model, or a job's report with one as its result.
type document struct {
	Model
	State  string `json:"state"`
	Result *Model `json:"result"`
}

// Parse reads a model from the JSON that `guagua run` writes, with or without
// --json, and checks all of it. Keys that it does not know are passed over, so
// that a version can gain some.
func Parse(data []byte) (*Predictor, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	if err != nil {
		return nil, fmt.Errorf("it is not UTF-8 text; %s", adviceOnFiles)
	}
	var file document
	err = json.Unmarshal(data, &file) // which goes on after a value of the wrong type
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d is not JSON (%w); %s", lineAt(data, int(syntax.Offset)), err, adviceOnFiles)
	}
	m := &file.Model
	if file.Result != nil {
		m = file.Result
	} else if file.State == "failed" || file.State == "interrupted" {
		return nil, fmt.Errorf("it is the report of a job whose state is %q, so it holds no model; train again", file.State)
	}
	// Another format or a later version explains any value of the wrong type.
	if err := m.checkVersion(); err != nil {
		return nil, err
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := strings.TrimPrefix(wrong.Field, "Model.")
		return nil, fmt.Errorf("line %d: %s has a JSON %s where %s belongs", lineAt(data, int(wrong.Offset)), key, wrong.Value, noun(wrong.Type))
	} else if err != nil {
		return nil, err
	}
	if at := nullInList(data); at >= 0 {
		return nil, fmt.Errorf("line %d has null where a value belongs", lineAt(data, at))
	}
	if len(m.Columns) == 0 {
		for _, name := range m.Features {
			m.Columns = append(m.Columns, input.Column{Name: name})
		}
	}
	return NewPredictor(*m)
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

func noun(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Float32, reflect.Float64:
		return "a finite number"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Slice:
		return "a list"
	case reflect.Struct:
		return "an object"
	}
	return "a " + t.Kind().String()
}

// nullInList returns the offset of the first null within a list of valid JSON,
// or -1. Package json would read it as 0, and many programs write it for NaN.
func nullInList(data []byte) int {
	depth, quoted := 0, false
	for at := 0; at < len(data); at++ {
		switch c := data[at]; {
		case c == '\\':
			at++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[':
			depth++
		case c == ']':
			depth--
		case c == 'n' && depth > 0:
			return at
		}
	}
	return -1
}

func (m *Model) checkVersion() error {
	switch {
	case m.Format != format:
		return fmt.Errorf(`it has no "format": %q, so it is not a trained model; %s`, format, adviceOnFiles)
	case m.Version > version:
		return fmt.Errorf("it is of version %d, and this release reads up to version %d; upgrade guagua, or train the model again", m.Version, version)
	case m.Version < 1:
		return errors.New("version must be written in digits alone, such as 1")
	}
	return nil
}
