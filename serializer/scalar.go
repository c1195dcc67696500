package serializer

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
)

func mismatch(found any, v reflect.Value) error {
	return fmt.Errorf("found %v, want %v", found, v.Type())
}

func setScalar(v reflect.Value, t Token) error {
	switch {
	case t.Kind == Bool && v.Kind() == reflect.Bool:
		v.SetBool(t.Bits != 0)
	case t.Kind == String && v.Kind() == reflect.String:
		v.SetString(string(t.Bytes))
	case isNumber(t.Kind) && (v.CanFloat() || v.CanInt() || v.CanUint()):
		if !setNumber(v, t) {
			return fmt.Errorf("found %s, which %v cannot hold", t.AppendJSON(nil), v.Type())
		}
	default:
		return mismatch(t.Kind, v)
	}
	return nil
}

func isNumber(k Kind) bool { return k == Int || k == Uint || k == Float64 || k == Float32 }

// setNumber stores t in v, and reports whether it fitted.
func setNumber(v reflect.Value, t Token) bool {
	if v.CanFloat() {
		v.SetFloat(t.Float())
		return !math.IsInf(v.Float(), 0) || math.IsInf(t.Float(), 0)
	}
	t, whole := asInteger(t)
	if v.CanInt() {
		v.SetInt(int64(t.Bits))
		return whole && t.Kind == Int && !v.OverflowInt(int64(t.Bits))
	}
	v.SetUint(t.Bits)
	return whole && (t.Kind == Uint || int64(t.Bits) >= 0) && !v.OverflowUint(t.Bits)
}

// asInteger returns the Int or Uint that equals the number t, if there is one.
func asInteger(t Token) (Token, bool) {
	if t.Kind == Int || t.Kind == Uint {
		return t, true
	}
	switch f := t.Float(); {
	case f != math.Trunc(f), f < -(1 << 63), f >= 1<<64: // NaN fails the first test
		return t, false
	case f < 0:
		return Token{Kind: Int, Bits: uint64(int64(f))}, true
	default:
		return UintToken(uint64(f)), true
	}
}

// setKey undoes formatKey.
func setKey(key reflect.Value, name string) (err error) {
	switch {
	case key.Kind() == reflect.String:
		key.SetString(name)
	case key.CanInt():
		var n int64
		n, err = strconv.ParseInt(name, 10, key.Type().Bits())
		key.SetInt(n)
	case key.CanUint():
		var n uint64
		n, err = strconv.ParseUint(name, 10, key.Type().Bits())
		key.SetUint(n)
	default:
		return badKeyType(key.Type())
	}
	if err != nil {
		return mismatch("the key "+printable(name), key)
	}
	return nil
}
