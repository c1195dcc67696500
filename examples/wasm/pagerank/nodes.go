package main

import "bytes"

// A nodes numbers names in the order in which they first come.
type nodes struct {
	numbers map[string]int32
	names   []byte // as in a ranking
	degrees []int64
}

func newNodes() *nodes { return &nodes{numbers: map[string]int32{}} }

// add counts edges that leave a node, and returns its number.
func (n *nodes) add(name []byte, degree int64) int32 {
	number, known := n.numbers[string(name)]
	if !known {
		number = int32(len(n.degrees))
		n.numbers[string(name)] = number
		n.names, n.degrees = append(append(n.names, name...), ' '), append(n.degrees, 0)
	}
	n.degrees[number] += degree
	return number
}

// eachName calls f with each of the names in a ranking or a share.
func eachName(names []byte, f func(number int, name []byte)) {
	number := 0
	for name := range bytes.FieldsSeq(names) {
		f(number, name)
		number++
	}
}
