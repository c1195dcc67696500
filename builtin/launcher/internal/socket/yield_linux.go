package socket

import "golang.org/x/sys/unix"

// yield offers this core to another process.
func yield() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }
