package dialect

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/guagua-go/guagua/plugins/input/text/internal/source"
)

// A head ends after enoughLines, or after fewLines if they are long. Comments
// do not count as lines.
const (
	enoughLines = 100
	enoughBytes = 256 << 10
	fewLines    = 8
	maxComments = 100_000
)

// A head is the first lines of a file, without the blank ones.
type head struct {
	file      *source.File
	lines     []line
	separator string // from Excel's sep= line
	end       int64  // the offset after what was read
}

type line struct {
	text       []byte
	offset     int64
	afterBlank bool
}

// comment reports whether the line is plainly a comment. A # directly before
// other text may as well start a name or an identifier.
func (l line) comment() bool {
	return l.text[0] == '#' && (len(l.text) == 1 || l.text[1] == ' ' || l.text[1] == '#')
}

// A budget counts the lines read towards a sample.
type budget struct{ lines, comments, bytes int }

func (b *budget) add(l line) {
	b.bytes += len(l.text)
	if l.comment() {
		b.comments++
	} else {
		b.lines++
	}
}

func (b *budget) spent() bool {
	return b.lines >= enoughLines || b.lines >= fewLines && b.bytes >= enoughBytes
}

func readHead(file *source.File) (*head, error) {
	scanner := file.Head()
	defer scanner.Close()
	h := &head{file: file, end: file.Start}
	var b budget
	for afterBlank := false; !b.spent(); {
		text, err := scanner.Next()
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		h.end = scanner.End()
		if len(bytes.Trim(text, " \t,;|\"")) == 0 {
			afterBlank = true
			continue
		}
		if len(h.lines) == 0 && h.separator == "" {
			if h.separator = declaredSeparator(text); h.separator != "" {
				continue
			}
		}
		l := line{text: bytes.Clone(text)[:len(text):len(text)], offset: scanner.Offset(), afterBlank: afterBlank}
		h.lines, afterBlank = append(h.lines, l), false
		if b.add(l); b.comments > maxComments {
			return nil, fmt.Errorf("%s starts with more than the limit of %d comment lines; remove them", file.Name, maxComments)
		}
	}
	return h, nil
}

// declaredSeparator returns the separator that a line such as sep=; gives, or "".
func declaredSeparator(text []byte) string {
	text = bytes.Trim(text, `"`)
	if len(text) < 5 || !strings.EqualFold(string(text[:4]), "sep=") {
		return ""
	}
	separator := string(bytes.Runes(text[4:])[0])
	if !canSeparate(separator) || strings.Trim(string(text[4:]), separator+" ") != "" {
		return ""
	}
	return separator
}
