//go:build !wasip1

package host

// These let a plugin compile for any system, so that editors, linters and tests
// of its own logic work.

// absent is a variable so that linters do not take what follows a call for dead code.
var absent = func() { panic("only a guest can call the host: build it with make, and run it with guagua") }

func Read(Slot, *byte, uint32) uint32 { absent(); return 0 }

func Write(Slot, *byte, uint32) { absent() }

func Halted(Slot) bool { absent(); return false }

func SetHalt(bool) { absent() }

func Fail(string) { absent() }

func NextResult() int32 { absent(); return 0 }

func NextLine() int32 { absent(); return 0 }

func Block(uint32, *[2]uint32) uint32 { absent(); return 0 }

func Emit(*byte, uint32) { absent() }

func Log(int32, string) { absent() }

func Metric(string, float64) { absent() }

func Clock() int64 { absent(); return 0 }

func MemoryUsed(int32) int64 { absent(); return 0 }

func Random() uint64 { absent(); return 0 }

func Send(int32, *byte, uint32) { absent() }

func Receive(int32) int32 { absent(); return 0 }

func VecRowDots(*float64, *float64, *float64, uint32, uint32) { absent() }

func VecAccumulate(*float64, *float64, *float64, uint32, uint32) { absent() }

func VecAdd(*float64, *float64, uint32) { absent() }

func VecSum(*float64, uint32) float64 { absent(); return 0 }

func VecExp(*float64, *float64, uint32) { absent() }

func VecLog(*float64, *float64, uint32) { absent() }

func VecLogLoss(*float64, *float64, uint32, float64) float64 { absent(); return 0 }

func VecMatMul(*float32, *float32, *float32, uint32, uint32, uint32) { absent() }

func VecNearest(*int32, *float64, *float64, *float64, uint32, uint32, uint32) { absent() }
