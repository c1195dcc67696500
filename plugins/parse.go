package plugins

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Type is how an option's text is read.
type Type string

// The types of option, with the Go types that Spec.Parse gives.
const (
	TypeInt      Type = "int"      // int
	TypeFloat    Type = "float"    // float64
	TypeBool     Type = "bool"     // bool
	TypeText     Type = "text"     // string
	TypeList     Type = "list"     // []string
	TypeDuration Type = "duration" // time.Duration
	TypeSize     Type = "size"     // int
)

// Parse reads and checks one value. Its error says what to write instead.
func (s Spec) Parse(text string) (any, error) {
	value, err := s.parse(text)
	if err == nil && s.rule != nil {
		err = s.rule(value)
	}
	return value, err
}

func (s Spec) parse(text string) (any, error) {
	switch s.Type {
	case TypeInt:
		return parseBounded(s, text, parseInt, "a whole number")
	case TypeFloat:
		return parseBounded(s, text, parseFloat, "a number, such as 0.5")
	case TypeDuration:
		return parseBounded(s, text, parseDuration, "a time: write milliseconds, or a unit as in 40s")
	case TypeSize:
		return parseBounded(s, text, parseSize, "a size: write MiB, or a unit as in 2GiB")
	case TypeBool:
		choice, err := choose(text, []string{"true", "false"})
		return choice == "true", err
	case TypeList:
		return splitList(text), nil
	case TypeText:
		if len(s.Choices) > 0 {
			return choose(text, s.Choices)
		}
		return text, nil
	}
	return nil, fmt.Errorf("%q is not a type of option", s.Type)
}

func parseBounded[T int | float64 | time.Duration](s Spec, text string, parse func(string) (T, bool), want string) (T, error) {
	value, ok := parse(strings.TrimSpace(text))
	if !ok {
		return 0, fmt.Errorf("%q is not %s", text, want)
	}
	if bound, ok := parse(s.Min); ok && value < bound {
		return 0, fmt.Errorf("%s is too small: the least is %s", text, s.Min)
	}
	if bound, ok := parse(s.Max); ok && value > bound {
		return 0, fmt.Errorf("%s is too large: the most is %s", text, s.Max)
	}
	return value, nil
}

func parseInt(text string) (int, bool) {
	n, err := strconv.Atoi(text)
	return n, err == nil
}

func parseFloat(text string) (float64, bool) {
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil && !math.IsNaN(f) && !math.IsInf(f, 0)
}

func parseDuration(text string) (time.Duration, bool) {
	if _, bare := parseFloat(text); bare {
		text += "ms"
	}
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	return d, err == nil && d >= 0
}

// sizeUnits are all powers of 1024, as in Hadoop.
var sizeUnits = map[string]float64{
	"b": 1,
	"k": 1 << 10, "kb": 1 << 10, "kib": 1 << 10,
	"m": 1 << 20, "mb": 1 << 20, "mib": 1 << 20, "": 1 << 20,
	"g": 1 << 30, "gb": 1 << 30, "gib": 1 << 30,
}

func parseSize(text string) (int, bool) {
	text = strings.ToLower(text)
	number := strings.TrimRight(text, "bkmgi")
	n, ok := parseFloat(strings.TrimSpace(number))
	unit, known := sizeUnits[text[len(number):]]
	return int(n * unit), ok && known && n >= 0 && n*unit < 1<<62
}

func choose(text string, choices []string) (string, error) {
	i := slices.IndexFunc(choices, func(c string) bool { return strings.EqualFold(c, strings.TrimSpace(text)) })
	if i < 0 {
		return "", fmt.Errorf("%q is not one of %s", text, strings.Join(choices, ", "))
	}
	return choices[i], nil
}

// JoinList writes items as the value of a list. A comma within an item is
// written as `\,`.
func JoinList(items []string) string {
	escaped := make([]string, len(items))
	for i, item := range items {
		escaped[i] = strings.ReplaceAll(item, ",", `\,`)
		if strings.HasSuffix(item, `\`) {
			escaped[i] += " " // so that it does not escape the next comma
		}
	}
	return strings.Join(escaped, ",")
}

// splitList trims the items and drops the empty ones.
func splitList(text string) []string {
	const escapedComma = "\x00"
	var items []string
	for item := range strings.SplitSeq(strings.ReplaceAll(text, `\,`, escapedComma), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, strings.ReplaceAll(item, escapedComma, ","))
		}
	}
	return items
}
