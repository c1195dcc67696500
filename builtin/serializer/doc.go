// Package serializer has one folder for each built-in serializer, and the tests
// that apply to them all.
package serializer
