// Package phrase words counts and lists for messages.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
)

// Count returns "1 row" or "2 rows".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// FirstFew lists at most so many items, and counts the rest.
func FirstFew[T any](items []T, most int) string {
	var shown []string
	for _, item := range items[:min(most, len(items))] {
		shown = append(shown, fmt.Sprint(item))
	}
	if len(items) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(shown, ", ")
}
