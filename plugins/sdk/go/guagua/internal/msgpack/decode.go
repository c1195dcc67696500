package msgpack

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Decode replaces what the pointer v points to with the result in data, of
// which it keeps nothing.
func Decode(data []byte, v any) error {
	target := reflect.ValueOf(v).Elem()
	r := reader{rest: data}
	err := r.store(target, r.next(), 0)
	if r.broken || err == nil && len(r.rest) > 0 {
		err = errMalformed
	}
	if err != nil {
		return errors.New("cannot decode into " + target.Type().String() + ": " + err.Error())
	}
	return nil
}

func mismatch(found string, v reflect.Value) error {
	return errors.New("found " + found + ", want " + v.Type().String())
}

// store sets v to the value that starts with t, inside depth containers.
func (r *reader) store(v reflect.Value, t token, depth int) error {
	if v.SetZero(); t.kind == kindNil {
		return nil
	}
	if depth == maxDepth && (t.kind == kindArray || t.kind == kindMap) {
		return errTooDeep
	}
	for v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch kind := v.Kind(); {
	case kind == reflect.Interface && v.NumMethod() == 0:
		value := reflect.New(dynamicType(t)).Elem()
		err := r.store(value, t, depth)
		v.Set(value)
		return err
	case kind == reflect.Struct && t.kind == kindMap:
		return r.structure(v, t.length, depth)
	case kind == reflect.Map && t.kind == kindMap:
		return r.entries(v, t.length, depth)
	case kind == reflect.Slice, kind == reflect.Array:
		return r.list(v, t, depth)
	}
	return setScalar(v, t)
}

// dynamicType returns the type that an any gets.
func dynamicType(t token) reflect.Type {
	if t.kind == kindTyped {
		return reflect.TypeOf([...]any{
			reflect.Float64: []float64(nil), reflect.Float32: []float32(nil), reflect.Int64: []int64(nil), reflect.Int32: []int32(nil),
		}[t.element])
	}
	return reflect.TypeOf([...]any{
		kindBool: false, kindInt: int64(0), kindUint: uint64(0), kindFloat: 0.0, kindString: "",
		kindBin: []byte(nil), kindArray: []any(nil), kindMap: map[string]any(nil),
	}[t.kind])
}

func (r *reader) list(v reflect.Value, t token, depth int) (err error) {
	bulk := t.element == v.Type().Elem().Kind()
	switch {
	case !bulk && t.kind != kindArray && t.kind != kindTyped:
		return mismatch(t.kind.String(), v)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), t.length, t.length))
	case v.Len() != t.length:
		return mismatch("an array of length "+strconv.Itoa(t.length), v)
	}
	if bulk {
		copy(memoryOf(sliceOf(v)), t.bytes)
		return nil
	}
	for i := range t.length {
		if t.kind == kindTyped {
			err = r.store(v.Index(i), t.at(i), depth+1)
		} else {
			err = r.store(v.Index(i), r.next(), depth+1)
		}
		if err != nil {
			return atIndex(i, err)
		}
	}
	return nil
}

func (r *reader) key() []byte {
	t := r.next()
	if t.kind != kindString {
		r.fail()
	}
	return t.bytes
}

func (r *reader) entries(v reflect.Value, n, depth int) error {
	v.Set(reflect.MakeMap(v.Type()))
	key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	for range n {
		name := string(r.key())
		if err := setKey(key, name); err != nil {
			return err
		}
		if err := r.store(value, r.next(), depth+1); err != nil {
			return atKey(name, err)
		}
		v.SetMapIndex(key, value)
	}
	return nil
}

func (r *reader) structure(v reflect.Value, n, depth int) error {
	fields, err := fieldsOf(v.Type())
	if err != nil {
		return err
	}
	var unknown []byte
	seen, skipped := make([]bool, len(fields)), false
	for range n {
		key := r.key()
		i := findField(fields, string(key))
		if i < 0 {
			unknown, skipped = key, true
			r.skip()
			continue
		}
		seen[i] = true
		if err := r.store(v.FieldByIndex(fields[i].index), r.next(), depth+1); err != nil {
			return atKey(fields[i].key, err)
		}
	}
	if skipped {
		return checkSkipped(unknown, fields, seen)
	}
	return nil
}

// checkSkipped decides whether a map may have a key that its struct lacks,
// given which of the fields it had.
func checkSkipped(unknown []byte, fields []field, seen []bool) error {
	shared := slices.Contains(seen, true)
	var wanted []string
	for i, f := range fields {
		if !shared || !seen[i] && !f.omitEmpty {
			wanted = append(wanted, f.key)
		}
	}
	if shared && len(wanted) == 0 {
		return nil
	}
	problem := "found keys such as " + strconv.Quote(string(unknown)) + " and none of [" + strings.Join(wanted, ", ") +
		"]: the sender and the receiver must use the same names"
	if shared {
		problem += ", and a field that may be absent must be omitempty"
	}
	return errors.New(problem)
}
