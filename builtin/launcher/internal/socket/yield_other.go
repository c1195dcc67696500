//go:build !linux

package socket

import "runtime"

func yield() { runtime.Gosched() }
