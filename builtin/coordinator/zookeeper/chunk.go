package zookeeper

import (
	"cmp"
	"fmt"

	"github.com/guagua-go/guagua/core"
)

// A stamp names a chunk in an inbox. The serial number counts the chunks that
// one attempt has sent to that inbox.
type stamp struct {
	from            core.TaskID
	attempt, serial int
}

const stampFormat = "%d.%d.%d"

func (s stamp) String() string { return fmt.Sprintf(stampFormat, int(s.from), s.attempt, s.serial) }

func parseStamp(name string) (s stamp, err error) {
	if _, err = fmt.Sscanf(name, stampFormat, &s.from, &s.attempt, &s.serial); err != nil {
		err = fmt.Errorf("the znode %q is no chunk: %w", name, err)
	}
	return s, err
}

// compare puts each sender's chunks in the order in which they were sent.
func (s stamp) compare(t stamp) int {
	return cmp.Or(cmp.Compare(s.from, t.from), cmp.Compare(s.attempt, t.attempt), cmp.Compare(s.serial, t.serial))
}

func (s stamp) next() stamp {
	s.serial++
	return s
}

// A chunk is a part of a frame, and then a byte of these flags.
const (
	startsFrame = 1 << iota
	endsFrame
)

// A stream joins one sender's chunks.
type stream struct {
	last  stamp
	frame []byte
	whole bool // so far, nothing is missing from frame
}

// add takes the next chunk that is there, and returns the frame that it ends.
// A frame that lacks a part is lost: one of the two tasks has restarted.
func (s *stream) add(at stamp, chunk []byte) (frame []byte, ok bool) {
	part, flags := chunk[:len(chunk)-1], chunk[len(chunk)-1]
	if flags&startsFrame != 0 {
		s.frame, s.whole = part, true
	} else if s.whole = s.whole && at == s.last.next(); s.whole {
		s.frame = append(s.frame, part...)
	}
	s.last = at
	if flags&endsFrame == 0 {
		return nil, false
	}
	frame, ok = s.frame, s.whole
	s.frame, s.whole = nil, false
	return frame, ok
}
