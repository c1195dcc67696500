package wasmhost

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// preferHugePages spares a large memory most of its page faults.
func preferHugePages(region []byte) {
	_ = unix.Madvise(region, unix.MADV_HUGEPAGE) // a kernel without them refuses
}

// processMemory returns how many bytes of this process are resident.
func processMemory() (int64, error) {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	var total, resident int64
	_, err = fmt.Sscan(string(statm), &total, &resident)
	return resident * int64(os.Getpagesize()), err
}
