// Package serializer defines the form that results take, converts Go values to
// and from it, and gives the contract for carrying it over the wire.
//
// # The result form
//
// A result is exactly one MessagePack value. Its map keys are strings, its
// strings are valid UTF-8, and its maps and arrays nest at most [MaxDepth] deep.
//
// The only ext values are typed arrays: type 1 holds float64, 2 float32, 3 int64
// and 4 int32. The payload is one byte P, from 0 to 7, then P zero bytes, then
// the elements in little-endian order. This package writes the ext32 header and
// picks P so that the elements start a multiple of 8 bytes into the result,
// which lets a [View] use them in place. It reads any ext header and any P.
//
// # Using the package
//
// [Encode] and [Decode] convert Go values, [Check] tests untrusted bytes, and
// [WriteJSON] shows a result to people. A [Serializer] maps results to the wire;
// one that has a format of its own reads them with [Walk] and rebuilds them
// with a [Writer].
package serializer
