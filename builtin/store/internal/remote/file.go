package remote

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"sync"
)

const (
	maxIdle     = 32 // runs that wait for their next read
	maxFailures = 3  // of streams in a row, with no byte between them
	readAhead   = 8  // times what a run has read so far
)

// ErrChanged says that a file is no longer the one that was opened.
var ErrChanged = errors.New("it was replaced or removed while it was being read")

// A File reads at any offset from a source that gives streams. A read that
// starts where an earlier one ended goes on with that one's stream.
type File struct {
	URL  string
	Size int64
	// Stream returns the bytes from an offset on: length of them, or more.
	Stream func(offset, length int64) (io.ReadCloser, error)

	mu     sync.Mutex
	idle   []*run // oldest first
	closed bool
}

// A run is a series of reads in order.
type run struct {
	start, offset int64
	stream        io.ReadCloser // may be nil
}

func (r *run) close() {
	if r.stream != nil {
		_ = r.stream.Close()
		r.stream = nil
	}
}

// ReadAt implements io.ReaderAt.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, Named("read", f.URL, fs.ErrInvalid)
	} else if offset >= f.Size {
		return 0, io.EOF
	}
	r := f.take(offset)
	defer f.keep(r)
	n, err := f.fill(r, p[:min(int64(len(p)), f.Size-offset)])
	if err == nil && n < len(p) {
		return n, io.EOF
	}
	return n, Named("read", f.URL, err)
}

// fill reads all of p, with a new stream whenever one ends or breaks.
func (f *File) fill(r *run, p []byte) (n int, _ error) {
	for failures := 0; n < len(p); {
		if r.stream == nil {
			length := max(int64(len(p)-n), readAhead*(r.offset-r.start))
			stream, err := f.Stream(r.offset, min(length, f.Size-r.offset))
			if err != nil {
				return n, err
			}
			r.stream = stream
		}
		got, err := io.ReadFull(r.stream, p[n:])
		n, r.offset = n+got, r.offset+int64(got)
		if err == nil {
			break
		}
		r.close()
		if got > 0 {
			failures = 0
		} else if failures++; failures == maxFailures && err == io.EOF {
			return n, io.ErrUnexpectedEOF
		} else if failures == maxFailures {
			return n, err
		}
	}
	return n, nil
}

func (f *File) take(offset int64) *run {
	f.mu.Lock()
	defer f.mu.Unlock()
	for i, r := range f.idle {
		if r.offset == offset {
			f.idle = slices.Delete(f.idle, i, i+1)
			return r
		}
	}
	return &run{start: offset, offset: offset}
}

func (f *File) keep(r *run) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed || r.offset == f.Size {
		r.close()
		return
	}
	if f.idle = append(f.idle, r); len(f.idle) > maxIdle {
		f.idle[0].close()
		f.idle = f.idle[1:]
	}
}

// Close implements io.Closer.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, r := range f.idle {
		r.close()
	}
	f.idle, f.closed = nil, true
	return nil
}
