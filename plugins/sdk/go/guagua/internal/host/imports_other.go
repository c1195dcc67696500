//go:build !wasip1

package host

// These let a plugin compile for any system, so that editors, linters and tests
// of its own logic work.

const noHost = "only a guest can call the host: build it with make, and run it with guagua"

func Read(Slot, *byte, uint32) uint32 { panic(noHost) }

func Write(Slot, *byte, uint32) { panic(noHost) }

func Halted(Slot) bool { panic(noHost) }

func SetHalt(bool) { panic(noHost) }

func Fail(string) { panic(noHost) }

func NextResult() int32 { panic(noHost) }

func NextLine() int32 { panic(noHost) }

func Block(uint32, *[2]uint32) uint32 { panic(noHost) }

func Emit(*byte, uint32) { panic(noHost) }

func Log(int32, string) { panic(noHost) }

func Metric(string, float64) { panic(noHost) }

func Clock() int64 { panic(noHost) }

func MemoryUsed(int32) int64 { panic(noHost) }

func Random() uint64 { panic(noHost) }

func Send(int32, *byte, uint32) { panic(noHost) }

func Receive(int32) int32 { panic(noHost) }

func VecRowDots(*float64, *float64, *float64, uint32, uint32) { panic(noHost) }

func VecAccumulate(*float64, *float64, *float64, uint32, uint32) { panic(noHost) }

func VecAdd(*float64, *float64, uint32) { panic(noHost) }

func VecSum(*float64, uint32) float64 { panic(noHost) }

func VecExp(*float64, *float64, uint32) { panic(noHost) }

func VecLog(*float64, *float64, uint32) { panic(noHost) }

func VecLogLoss(*float64, *float64, uint32, float64) float64 { panic(noHost) }

func VecMatMul(*float32, *float32, *float32, uint32, uint32, uint32) { panic(noHost) }

func VecNearest(*int32, *float64, *float64, *float64, uint32, uint32, uint32) { panic(noHost) }
