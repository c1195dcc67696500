package host

//go:wasmimport guagua read
func Read(slot Slot, buffer *byte, capacity uint32) uint32

//go:wasmimport guagua write
func Write(slot Slot, data *byte, length uint32)

//go:wasmimport guagua halted
func Halted(slot Slot) bool

//go:wasmimport guagua set_halt
func SetHalt(halt bool)

//go:wasmimport guagua fail
func Fail(message string)

//go:wasmimport guagua next_result
func NextResult() int32

//go:wasmimport guagua next_line
func NextLine() int32

//go:wasmimport guagua block
func Block(index uint32, addresses *[2]uint32) uint32

//go:wasmimport guagua emit
func Emit(line *byte, length uint32)

//go:wasmimport guagua log
func Log(level int32, message string)

//go:wasmimport guagua metric
func Metric(name string, value float64)

//go:wasmimport guagua clock
func Clock() int64

//go:wasmimport guagua memory_used
func MemoryUsed(of int32) int64

//go:wasmimport guagua random
func Random() uint64

//go:wasmimport guagua send
func Send(peer int32, frame *byte, length uint32)

//go:wasmimport guagua receive
func Receive(milliseconds int32) int32

//go:wasmimport guagua vec_row_dots
func VecRowDots(dst, rows, w *float64, n, d uint32)

//go:wasmimport guagua vec_accumulate
func VecAccumulate(dst, rows, coef *float64, n, d uint32)

//go:wasmimport guagua vec_add
func VecAdd(dst, src *float64, n uint32)

//go:wasmimport guagua vec_sum
func VecSum(x *float64, n uint32) float64

//go:wasmimport guagua vec_exp
func VecExp(dst, src *float64, n uint32)

//go:wasmimport guagua vec_log
func VecLog(dst, src *float64, n uint32)

//go:wasmimport guagua vec_log_loss
func VecLogLoss(margins, labels *float64, n uint32, bias float64) float64

//go:wasmimport guagua vec_mat_mul
func VecMatMul(dst, a, b *float32, m, k, n uint32)

//go:wasmimport guagua vec_nearest
func VecNearest(index *int32, distance, rows, centroids *float64, n, k, d uint32)
