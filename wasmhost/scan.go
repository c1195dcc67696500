package wasmhost

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// Limits on what a module declares, far above what compilers write.
const (
	maxItems        = 1 << 20 // in any one list, and in the table
	maxTypes        = 1 << 16
	maxParams       = 1000
	maxResults      = 64
	maxFunctionSize = 8 << 20
	maxLocals       = 50_000  // in one function
	maxTotal        = 1 << 22 // of all functions' locals, and of all table elements
)

var errDamaged = errors.New("it is damaged or cut short: build or copy it again")

// scan refuses a module whose decoding would take host memory out of proportion
// to its size: wazero allocates for each declared count before it reads the
// items. Judging what the items mean is left to wazero.
func scan(code []byte) error {
	if err := checkHeader(code); err != nil {
		return err
	}
	s := scanner{rest: code[len(coreHeader):]}
	for len(s.rest) > 0 {
		id := s.byte()
		s.within(s.bytes(), func() { s.section(id) })
	}
	return s.err
}

// A scanner reads the binary format. After an error it reads only zeros.
type scanner struct {
	rest             []byte
	err              error
	locals, elements int
}

func (s *scanner) section(id byte) {
	const custom, types, imports, functions, tables, globals, exports, elements, bodies, data = 0, 1, 2, 3, 4, 6, 7, 9, 10, 11
	switch id {
	case custom:
		if string(s.bytes()) == "name" {
			s.names()
		}
		s.rest = nil
	case types:
		s.list("types", maxTypes, s.functionType)
	case imports:
		s.list("imports", maxItems, s.importedFunction)
	case functions, globals:
		s.list("functions or globals", maxItems, func() {})
		s.rest = nil
	case tables:
		s.list("tables", 1, s.table)
	case exports:
		s.list("exports", maxItems, func() { s.bytes(); s.byte(); s.number() })
	case elements:
		s.list("element segments", maxItems, s.elementSegment)
	case bodies:
		s.list("functions", maxItems, func() { s.within(s.bytes(), s.body) })
	case data:
		s.list("data segments", maxItems, s.dataSegment)
	default:
		s.rest = nil
	}
}

func (s *scanner) names() {
	const module, functions, locals = 0, 1, 2
	nameMap := func() { s.list("names", maxItems, func() { s.number(); s.bytes() }) }
	for len(s.rest) > 0 {
		id := s.byte()
		s.within(s.bytes(), func() {
			switch id {
			case module:
				s.bytes()
			case functions:
				nameMap()
			case locals:
				s.list("names", maxItems, func() { s.number(); nameMap() })
			default:
				s.rest = nil
			}
		})
	}
}

func (s *scanner) functionType() {
	if s.byte() != 0x60 {
		s.unsupported("garbage-collected types")
	}
	s.list("parameters for a function", maxParams, s.valueType)
	s.list("results for a function", maxResults, s.valueType)
}

func (s *scanner) valueType() {
	const externref, funcref, v128 = 0x6f, 0x70, 0x7b
	if t := s.byte(); t != externref && t != funcref && (t < v128 || t > i32) {
		s.unsupported("typed references")
	}
}

func (s *scanner) importedFunction() {
	module, name := s.bytes(), s.bytes()
	if s.byte() != 0 {
		s.fail(fmt.Errorf("it imports %s, which is not a function: a guest must define its own memory, table and globals",
			printable(string(module)+"."+string(name))))
	}
	s.number()
}

func (s *scanner) table() {
	s.valueType()
	hasMaximum := s.byte()&1 != 0
	s.limit("table entries", s.number(), maxItems)
	if hasMaximum {
		s.number()
	}
}

func (s *scanner) elementSegment() {
	const inactive, explicit, expressions = 1, 2, 4
	flags := s.number()
	if flags&inactive == 0 {
		if flags&explicit != 0 {
			s.number() // the table
		}
		s.constant()
	}
	if flags&(inactive|explicit) != 0 {
		if flags&expressions != 0 {
			s.valueType()
		} else {
			s.byte()
		}
	}
	s.list("table elements", maxItems, func() {
		s.elements++
		if flags&expressions != 0 {
			s.constant()
		} else {
			s.number()
		}
	})
	s.limit("table elements", s.elements, maxTotal)
}

func (s *scanner) body() {
	s.limit("bytes in one function", len(s.rest), maxFunctionSize)
	locals := 0
	s.list("locals in one function", maxLocals, func() {
		locals += s.number()
		s.valueType()
	})
	s.locals += locals
	s.limit("locals in one function", locals, maxLocals)
	s.limit("locals", s.locals, maxTotal)
	s.rest = nil
}

func (s *scanner) dataSegment() {
	const passive, explicit = 1, 2
	mode := s.number()
	if mode == explicit {
		s.number() // the memory
	}
	if mode != passive {
		s.constant()
	}
	s.bytes()
}

// constant skips an offset or an element: one instruction, its operand, and end.
func (s *scanner) constant() {
	const globalGet, i32Const, refNull, refFunc, end = 0x23, 0x41, 0xd0, 0xd2, 0x0b
	op := s.byte()
	s.number()
	if op != globalGet && op != i32Const && op != refNull && op != refFunc || s.byte() != end {
		s.unsupported("64-bit or extended constant expressions")
	}
}

// list reads a count, and then calls item that many times.
func (s *scanner) list(what string, most int, item func()) {
	n := s.number()
	s.limit(what, n, most)
	if n > len(s.rest) {
		s.fail(errDamaged)
	}
	for ; n > 0 && s.err == nil; n-- {
		item()
	}
}

// within has read consume part, and then goes on from where it was.
func (s *scanner) within(part []byte, read func()) {
	after := s.rest
	s.rest = part
	if read(); len(s.rest) > 0 {
		s.fail(errDamaged)
	}
	if s.err == nil {
		s.rest = after
	}
}

func (s *scanner) bytes() []byte { return s.take(s.number()) }

func (s *scanner) byte() byte {
	if b := s.take(1); b != nil {
		return b[0]
	}
	return 0
}

// number reads a LEB128 integer of 32 bits. A signed one is only fit to skip.
func (s *scanner) number() int {
	n, size := binary.Uvarint(s.rest)
	if size <= 0 || size > binary.MaxVarintLen32 {
		s.fail(errDamaged)
		return 0
	}
	s.rest = s.rest[size:]
	return int(n)
}

func (s *scanner) take(n int) (taken []byte) {
	if n > len(s.rest) {
		s.fail(errDamaged)
		return nil
	}
	taken, s.rest = s.rest[:n], s.rest[n:]
	return taken
}

func (s *scanner) limit(what string, n, most int) {
	if n > most {
		s.fail(fmt.Errorf("it declares %d %s, and a guest may have at most %d", n, what, most))
	}
}

func (s *scanner) unsupported(feature string) {
	s.fail(fmt.Errorf("it is damaged, or uses %s: build it with only the features that docs/sandbox.md lists", feature))
}

func (s *scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
	s.rest = nil
}
