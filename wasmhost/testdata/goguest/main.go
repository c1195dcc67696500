// Command goguest is an interceptor that does nothing, for timing the start of a
// module that holds Go's runtime.
package main

import (
	"fmt"
	"unsafe"
)

const manifest = "\x91\x82\xa4name\xa2go\xa5kinds\x91\xabinterceptor"

//go:wasmimport guagua write
func write(slot uint32, from unsafe.Pointer, length uint32)

//go:wasmexport guagua_abi_1
func version() {}

//go:wasmexport guagua_describe
func describe() { write(1, unsafe.Pointer(unsafe.StringData(manifest)), uint32(len(manifest))) }

//go:wasmexport guagua_start
func start(plugin, kind int32) int32 {
	if plugin != 0 {
		fmt.Println("there is no plugin", plugin)
	}
	return 1
}

//go:wasmexport guagua_call
func call(hook, iteration, argument int32) int32 { return 0 }

func main() {}
