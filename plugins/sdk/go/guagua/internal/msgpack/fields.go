package msgpack

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A field is one key of the map that stands for a struct.
type field struct {
	key       string
	index     []int // as for reflect.Value.FieldByIndex
	omitEmpty bool
}

// fieldCache needs no lock, as a guest has one thread.
var fieldCache = map[reflect.Type][]field{}

func fieldsOf(t reflect.Type) ([]field, error) {
	if fields, ok := fieldCache[t]; ok {
		return fields, nil
	}
	fields, err := appendFields(nil, t, nil)
	if err == nil {
		fieldCache[t] = fields
	}
	return fields, err
}

// appendFields adds the fields of t, a struct that is embedded at index.
func appendFields(fields []field, t reflect.Type, index []int) (_ []field, err error) {
	hidden := 0
	for i := range t.NumField() {
		f := t.Field(i)
		tag := f.Tag.Get("msgpack")
		name, option, _ := strings.Cut(tag, ",")
		next := field{cmp.Or(name, f.Name), slices.Concat(index, f.Index), option == "omitempty"}
		switch flatten := f.Anonymous && name == ""; {
		case tag == "-":
		case flatten && f.Type.Kind() == reflect.Struct:
			fields, err = appendFields(fields, f.Type, next.index)
		case flatten && f.Type.Kind() == reflect.Pointer:
			err = errors.New(t.String() + " embeds a pointer: embed the struct itself, or name the field")
		case !f.IsExported():
			hidden++
		case option != "" && !next.omitEmpty:
			err = errors.New("field " + f.Name + " has the tag " + strconv.Quote(tag) + `: write "name", "name,omitempty" or "-"`)
		case findField(fields, next.key) >= 0:
			err = errors.New("two fields have the key " + strconv.Quote(next.key) + ": give one of them another msgpack tag")
		default:
			fields = append(fields, next)
		}
		if err != nil {
			return nil, err
		}
	}
	if hidden > 0 && hidden == t.NumField() {
		return nil, errors.New(t.String() + " has no exported fields, so its data would be lost: start their names with capitals")
	}
	return fields, nil
}

// findField returns the position of the field with the given key, or -1.
func findField(fields []field, key string) int {
	for i := range fields {
		if fields[i].key == key {
			return i
		}
	}
	return -1
}

// omitted reports whether the field is left out of the struct v.
func (f field) omitted(v reflect.Value) bool {
	if !f.omitEmpty {
		return false
	}
	if v = v.FieldByIndex(f.index); v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		return v.Len() == 0
	}
	return v.IsZero()
}
