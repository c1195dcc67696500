package scoring

import (
	"bytes"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/guagua-go/guagua/serializer"
)

// appendNumber writes the fewest digits that give the same number again.
func appendNumber(b []byte, x float64) []byte {
	return serializer.Token{Kind: serializer.Float64, Bits: math.Float64bits(x)}.AppendJSON(b)
}

// appendText writes a cell of CSV. It quotes for any separator that a
// spreadsheet may assume, and puts an apostrophe before what one would run.
func appendText(b, cell []byte) []byte {
	quoted := bytes.ContainsAny(cell, "\",;\t\r\n") || len(bytes.TrimSpace(cell)) < len(cell)
	if quoted {
		b, cell = append(b, '"'), bytes.ReplaceAll(cell, []byte(`"`), []byte(`""`))
	}
	if isFormula(bytes.TrimSpace(cell)) {
		b = append(b, '\'')
	}
	if b = append(b, cell...); quoted {
		b = append(b, '"')
	}
	return b
}

func isFormula(cell []byte) bool {
	first, size := utf8.DecodeRune(cell)
	if first == '-' || first == '+' {
		return size < len(cell) && !isUnsigned(cell[size:])
	}
	return strings.ContainsRune("=@＝＠＋－", first)
}

// isUnsigned recognises numbers such as 1.5, 1,5, 1e-3 and 12%.
func isUnsigned(text []byte) bool {
	const digits = "0123456789"
	rest := bytes.TrimLeft(text, digits+".,")
	if !bytes.ContainsAny(text[:len(text)-len(rest)], digits) {
		return false
	}
	if len(rest) > 1 && (rest[0] == 'e' || rest[0] == 'E') {
		exponent := rest[1:]
		if exponent[0] == '-' || exponent[0] == '+' {
			exponent = exponent[1:]
		}
		return len(exponent) > 0 && len(bytes.TrimLeft(exponent, digits)) == 0
	}
	return len(rest) == 0 || string(rest) == "%"
}
