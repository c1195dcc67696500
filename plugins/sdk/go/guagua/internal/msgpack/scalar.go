package msgpack

import (
	"math"
	"reflect"
	"strconv"
)

func setScalar(v reflect.Value, t token) error {
	switch {
	case t.kind == kindBool && v.Kind() == reflect.Bool:
		v.SetBool(t.bits == 1)
	case t.kind == kindString && v.Kind() == reflect.String:
		v.SetString(string(t.bytes))
	case t.kind < kindInt || t.kind > kindFloat || !v.CanFloat() && !v.CanInt() && !v.CanUint():
		return mismatch(t.kind.String(), v)
	case !setNumber(v, t):
		return mismatch(strconv.FormatFloat(t.float(), 'g', -1, 64), v)
	}
	return nil
}

// setNumber reports whether t fits: exactly in an integer, or rounded in a float.
func setNumber(v reflect.Value, t token) bool {
	f := t.float()
	if v.CanFloat() {
		v.SetFloat(f)
		return math.IsInf(v.Float(), 0) == math.IsInf(f, 0)
	}
	if t.kind == kindFloat {
		if f != math.Trunc(f) || f < math.MinInt64 || f >= 1<<64 {
			return false
		} else if f < 0 {
			t = intToken(int64(f))
		} else {
			t = uintToken(uint64(f))
		}
	}
	if v.CanUint() {
		v.SetUint(t.bits)
		return f >= 0 && v.Uint() == t.bits
	}
	v.SetInt(int64(t.bits))
	return t.kind == kindInt && v.Int() == int64(t.bits)
}

func (t token) float() float64 {
	switch t.kind {
	case kindInt:
		return float64(int64(t.bits))
	case kindUint:
		return float64(t.bits)
	}
	return math.Float64frombits(t.bits)
}

// setKey undoes formatKey.
func setKey(key reflect.Value, name string) error {
	if key.Kind() == reflect.String {
		key.SetString(name)
		return nil
	}
	if !key.CanInt() && !key.CanUint() {
		return badKeyType(key.Type())
	}
	if n, err := strconv.ParseInt(name, 10, 64); err == nil && setNumber(key, intToken(n)) {
		return nil
	}
	if n, err := strconv.ParseUint(name, 10, 64); err == nil && setNumber(key, uintToken(n)) {
		return nil
	}
	return mismatch("the key "+strconv.Quote(name), key)
}
