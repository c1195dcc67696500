package serializer

import (
	"fmt"
	"reflect"
)

// Decode checks the result in data and stores it in what the pointer v points
// to, following the rules of [Encode]. The old value is replaced wholly; after
// an error it is zero. The new one shares no memory with the old, nor with data
// except through a [View].
//
//   - Keys that a struct lacks are skipped, and fields that the map lacks are
//     zero. But a map that has keys, and none of the struct's, is an error. So
//     is one that both has a key that the struct lacks and lacks a field that
//     is not omitempty, as happens when a key is misspelt.
//   - A number goes into any integer type that holds it exactly, and is rounded
//     into any float type whose range covers it.
//   - Typed and plain arrays go into any slice or array that takes their elements.
//   - nil gives the zero value.
//   - An any gets nil, bool, int64, uint64 (above the range of int64), float64,
//     string, []byte, []any, map[string]any, []float64, []float32, []int64 or []int32.
//
// No length is believed beyond the bytes that back it: memory grows with the
// number of values in data, times the size of the Go types that they go into.
func Decode(data []byte, v any) error {
	pointer := reflect.ValueOf(v)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return fmt.Errorf("cannot decode into %T: it must be a pointer, and not nil", v)
	}
	target := pointer.Elem()
	target.SetZero()
	if err := Check(data); err != nil {
		return err
	}
	d := decoder{newReader(data)}
	defer d.close()
	if err := d.value(target); err != nil {
		target.SetZero()
		return fmt.Errorf("cannot decode into %v: %w", target.Type(), err)
	}
	return nil
}

// A decoder reads a checked result, so it can trust lengths and nesting.
type decoder struct{ *reader }

// value reads the next value into v.
func (d decoder) value(v reflect.Value) error {
	if err := d.next(); err != nil {
		return err
	}
	return d.store(v, d.token)
}

// store sets v to the value that starts with t.
func (d decoder) store(v reflect.Value, t Token) error {
	if t.Kind == Nil {
		v.SetZero()
		return nil
	}
	for hops := 0; v.Kind() == reflect.Pointer; hops++ {
		if hops == MaxDepth {
			return errCycle
		}
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch kind := v.Kind(); {
	case kind == reflect.Interface && v.NumMethod() == 0:
		return d.dynamic(v, t)
	case kind == reflect.Struct && t.Kind == Map:
		return d.structure(v, t.Len)
	case kind == reflect.Map && t.Kind == Map:
		return d.entries(v, t.Len)
	case kind == reflect.Slice, kind == reflect.Array:
		return d.list(v, t)
	}
	return setScalar(v, t)
}

// dynamicTypes gives the type that an any gets for each kind of value.
var dynamicTypes = [...]reflect.Type{
	Bool:         reflect.TypeFor[bool](),
	Int:          reflect.TypeFor[int64](),
	Uint:         reflect.TypeFor[uint64](),
	Float64:      reflect.TypeFor[float64](),
	Float32:      reflect.TypeFor[float64](),
	String:       reflect.TypeFor[string](),
	Bin:          reflect.TypeFor[[]byte](),
	Array:        reflect.TypeFor[[]any](),
	Map:          reflect.TypeFor[map[string]any](),
	Float64Array: reflect.TypeFor[[]float64](),
	Float32Array: reflect.TypeFor[[]float32](),
	Int64Array:   reflect.TypeFor[[]int64](),
	Int32Array:   reflect.TypeFor[[]int32](),
}

func (d decoder) dynamic(v reflect.Value, t Token) error {
	value := reflect.New(dynamicTypes[t.Kind]).Elem()
	if err := d.store(value, t); err != nil {
		return err
	}
	v.Set(value)
	return nil
}

func (d decoder) list(v reflect.Value, t Token) error {
	packed := t.Kind != Array && t.Kind == packedKind(v.Type().Elem())
	if t.Kind == Bin {
		t.Len = len(t.Bytes)
	}
	switch _, size := t.Kind.Elem(); {
	case !packed && t.Kind != Array && size == 0:
		return mismatch(t.Kind, v)
	case v.Kind() == reflect.Array && v.Len() != t.Len:
		return mismatch(fmt.Sprint(t.Kind, " of length ", t.Len), v)
	case packed && v.Kind() == reflect.Array:
		copy(memoryOf(v), t.Bytes)
		return nil
	case packed:
		setPacked(v, t)
		return nil
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), t.Len, t.Len))
	}
	return d.elements(v, t)
}

// elements fills v, which has the right length, from the plain or typed array t.
func (d decoder) elements(v reflect.Value, t Token) (err error) {
	for i := range t.Len {
		if t.Kind == Array {
			err = d.value(v.Index(i))
		} else {
			err = d.store(v.Index(i), t.At(i))
		}
		if err != nil {
			return atIndex(i, err)
		}
	}
	return nil
}

func (d decoder) entries(v reflect.Value, n int) error {
	v.Set(reflect.MakeMap(v.Type())) // n is no guide to its size, as keys may repeat
	if n == 0 {
		return nil
	}
	key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	for range n {
		if err := d.next(); err != nil {
			return err
		}
		name := string(d.token.Bytes)
		if err := setKey(key, name); err != nil {
			return err
		}
		if err := d.value(value); err != nil {
			return atKey(name, err)
		}
		v.SetMapIndex(key, value)
	}
	return nil
}

func (d decoder) structure(v reflect.Value, n int) error {
	fields, err := fieldsOf(v.Type())
	if err != nil {
		return err
	}
	v.SetZero()
	seen, unknown := make([]bool, len(fields)), unknownKeys{}
	for range n {
		if err := d.next(); err != nil {
			return err
		}
		if i := findField(fields, d.token.Bytes); i >= 0 {
			seen[i] = true
			if err := d.value(fields[i].target(v)); err != nil {
				return atKey(fields[i].key, err)
			}
			continue
		}
		unknown.add(d.token.Bytes)
		if err := (walker{reader: d.reader}).value(0); err != nil {
			return err
		}
	}
	return unknown.check(v.Type(), fields, seen)
}
