package wasmhost

import "golang.org/x/sys/unix"

func preferHugePages([]byte) {}

// processMemory returns the most bytes of this process that have been resident.
// Without cgo, macOS does not give the present figure.
func processMemory() (int64, error) {
	var usage unix.Rusage
	err := unix.Getrusage(unix.RUSAGE_SELF, &usage)
	return usage.Maxrss, err
}
