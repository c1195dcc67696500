package serializer

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A field is one key of the map that stands for a struct.
type field struct {
	key       string
	index     []int // as for reflect.Value.FieldByIndex
	omitEmpty bool
}

var fieldCache sync.Map // from reflect.Type to []field

// fieldsOf returns the fields of a struct type, in order.
func fieldsOf(t reflect.Type) ([]field, error) {
	if fields, ok := fieldCache.Load(t); ok {
		return fields.([]field), nil
	}
	fields, err := appendFields(nil, t, nil)
	if err != nil {
		return nil, err
	}
	fieldCache.Store(t, fields)
	return fields, nil
}

// appendFields adds the fields of t, a struct that is embedded at index.
func appendFields(fields []field, t reflect.Type, index []int) ([]field, error) {
	if len(index) > MaxDepth {
		return nil, fmt.Errorf("%v embeds itself; give the field a msgpack tag", t)
	}
	exported := false
	for f := range t.Fields() {
		if !f.IsExported() && embeddedStruct(f) == nil {
			continue
		}
		exported = true
		var err error
		if fields, err = appendField(fields, f, slices.Concat(index, f.Index)); err != nil {
			return nil, err
		}
	}
	if !exported && t.NumField() > 0 {
		return nil, fmt.Errorf("%v has no exported fields, so its data would be lost; start their names with capitals, or use another type", t)
	}
	return fields, nil
}

func appendField(fields []field, f reflect.StructField, index []int) ([]field, error) {
	tag := f.Tag.Get("msgpack")
	name, option, _ := strings.Cut(tag, ",")
	key := cmp.Or(name, f.Name)
	embedded := embeddedStruct(f)
	switch {
	case tag == "-":
		return fields, nil
	case option != "" && option != "omitempty", !utf8.ValidString(name):
		return nil, fmt.Errorf(`field %s has the tag %q; write "name", "name,omitempty" or "-"`, f.Name, tag)
	case !f.IsExported() && (name != "" || f.Type.Kind() == reflect.Pointer):
		return nil, fmt.Errorf("the embedded %v cannot be set; export its type, or embed it with no pointer and no tag", f.Type)
	case embedded != nil && name == "":
		return appendFields(fields, embedded, index)
	case findField(fields, bytesOf(key)) >= 0:
		return nil, fmt.Errorf("two fields have the key %q; give one of them another msgpack tag", key)
	}
	return append(fields, field{key, index, option == "omitempty"}), nil
}

// embeddedStruct returns the struct that f embeds, by value or by pointer, or nil.
func embeddedStruct(f reflect.StructField) reflect.Type {
	t := f.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if !f.Anonymous || t.Kind() != reflect.Struct {
		return nil
	}
	return t
}

// findField returns the position of the field with the given key, or -1.
func findField(fields []field, key []byte) int {
	for i := range fields {
		if fields[i].key == string(key) {
			return i
		}
	}
	return -1
}

// source returns the field's value in the struct v, and whether to encode it.
func (f *field) source(v reflect.Value) (reflect.Value, bool) {
	v, err := v.FieldByIndexErr(f.index) // fails on a nil embedded pointer
	return v, err == nil && !(f.omitEmpty && isEmpty(v))
}

// target returns the field's place in the struct v, filling in any embedded
// pointers on the way.
func (f *field) target(v reflect.Value) reflect.Value {
	for _, i := range f.index {
		if v.Kind() == reflect.Pointer {
			if v.IsNil() {
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		}
		v = v.Field(i)
	}
	return v
}

func isEmpty(v reflect.Value) bool {
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		return v.Len() == 0
	}
	return v.IsZero()
}
