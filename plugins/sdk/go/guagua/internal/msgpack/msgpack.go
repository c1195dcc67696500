// Package msgpack converts Go values to and from results, by the rules of the
// host's codec. It does without fmt, which would slow every guest's start.
package msgpack

import (
	"errors"
	"reflect"
	"strconv"
	"unsafe"
)

const maxDepth = 64

var errTooDeep = errors.New("it nests more than 64 deep, or contains itself")

// typedElements gives the element of each typed array, by its ext type.
var typedElements = [...]reflect.Kind{1: reflect.Float64, 2: reflect.Float32, 3: reflect.Int64, 4: reflect.Int32}

// memoryOf returns the bytes of a slice of numbers. WebAssembly is
// little-endian, as typed arrays are.
func memoryOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}

// sliceOf returns the elements of a slice or an array as a slice.
func sliceOf(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Slice {
		return v
	}
	if !v.CanAddr() {
		addressable := reflect.New(v.Type()).Elem()
		addressable.Set(v)
		v = addressable
	}
	return v.Slice(0, v.Len())
}

func atKey(key string, err error) error {
	return errors.New("key " + strconv.Quote(key) + ": " + err.Error())
}

func atIndex(i int, err error) error {
	return errors.New("element " + strconv.Itoa(i) + ": " + err.Error())
}

func badKeyType(t reflect.Type) error {
	return errors.New("map keys must be strings or integers, not " + t.String())
}
