package msgpack

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"
)

// Encode returns v as a result, in the memory of buffer if it fits.
func Encode(buffer []byte, v any) ([]byte, error) {
	w := writer{buffer[:0]}
	if err := w.value(reflect.ValueOf(v), 0); err != nil {
		return w.data[:0], errors.New("cannot encode " + reflect.TypeOf(v).String() + ": " + err.Error())
	}
	return w.data, nil
}

// value writes v, which lies inside depth containers.
func (w *writer) value(v reflect.Value, depth int) error {
	for hops := 0; v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface; hops++ {
		if hops == maxDepth {
			return errTooDeep
		}
		v = v.Elem()
	}
	switch kind := v.Kind(); {
	case kind == reflect.Invalid, (kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		w.put(codeNil, 0, 0)
	case kind == reflect.Bool && v.Bool():
		w.put(codeTrue, 0, 0)
	case kind == reflect.Bool:
		w.put(codeFalse, 0, 0)
	case v.CanInt():
		w.int(v.Int())
	case v.CanUint():
		w.uint(v.Uint())
	case kind == reflect.Float64:
		w.put(codeFloat64, math.Float64bits(v.Float()), 8)
	case kind == reflect.Float32:
		w.put(codeFloat32, uint64(math.Float32bits(float32(v.Float()))), 4)
	case kind == reflect.String:
		return w.text(v.String())
	case kind == reflect.Slice, kind == reflect.Array:
		return w.list(sliceOf(v), depth)
	case kind == reflect.Map:
		return w.sortedMap(v, depth)
	case kind == reflect.Struct:
		return w.structure(v, depth)
	default:
		return errors.New("a result cannot hold a " + v.Type().String())
	}
	return nil
}

func (w *writer) text(s string) error {
	if !utf8.ValidString(s) {
		return errors.New("a string is not valid UTF-8: use []byte for binary data")
	}
	w.string(s)
	return nil
}

func (w *writer) list(slice reflect.Value, depth int) error {
	element := slice.Type().Elem().Kind()
	if element == reflect.Uint8 {
		w.bin(slice.Bytes())
		return nil
	}
	if ext := slices.Index(typedElements[:], element); ext > 0 {
		w.typed(byte(ext), memoryOf(slice))
		return nil
	}
	if err := w.open(codeFixArray, codeArray16, slice.Len(), depth); err != nil {
		return err
	}
	for i := range slice.Len() {
		if err := w.value(slice.Index(i), depth+1); err != nil {
			return atIndex(i, err)
		}
	}
	return nil
}

func (w *writer) entry(key string, v reflect.Value, depth int) error {
	err := w.text(key)
	if err == nil {
		err = w.value(v, depth+1)
	}
	if err != nil {
		return atKey(key, err)
	}
	return nil
}

func (w *writer) structure(v reflect.Value, depth int) error {
	fields, err := fieldsOf(v.Type())
	if err != nil {
		return err
	}
	n := 0
	for _, f := range fields {
		if !f.omitted(v) {
			n++
		}
	}
	err = w.open(codeFixMap, codeMap16, n, depth)
	for _, f := range fields {
		if err == nil && !f.omitted(v) {
			err = w.entry(f.key, v.FieldByIndex(f.index), depth)
		}
	}
	return err
}

func (w *writer) sortedMap(v reflect.Value, depth int) error {
	keys, values := make([]string, 0, v.Len()), make(map[string]reflect.Value, v.Len())
	for it := v.MapRange(); it.Next(); {
		key, err := formatKey(it.Key())
		if err != nil {
			return err
		}
		keys, values[key] = append(keys, key), it.Value()
	}
	slices.Sort(keys)
	err := w.open(codeFixMap, codeMap16, len(keys), depth)
	for _, key := range keys {
		if err == nil {
			err = w.entry(key, values[key], depth)
		}
	}
	return err
}

func formatKey(key reflect.Value) (string, error) {
	if key.CanInt() {
		return strconv.FormatInt(key.Int(), 10), nil
	} else if key.CanUint() {
		return strconv.FormatUint(key.Uint(), 10), nil
	} else if key.Kind() != reflect.String {
		return "", badKeyType(key.Type())
	}
	return key.String(), nil
}
