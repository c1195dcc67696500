// Package host declares the functions that a guest imports. Guagua's
// docs/abi.md says what each does.
package host

// A Slot is a place in the host that a guest reads or writes.
type Slot uint32

// The slots.
const (
	In Slot = iota
	Out
	Master
	Result
	Worker
)
