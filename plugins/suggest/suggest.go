// Package suggest guesses what a misspelt name was meant to be.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name that is closest to name, if one is close
// enough to be a slip of the hand.
func Nearest(name string, known []string) (nearest string, ok bool) {
	least := min(len(name)/3, 3) + 2
	for _, candidate := range known {
		if len(name) > len(candidate)+least {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); d < least {
			nearest, least, ok = candidate, d, true
		}
	}
	return nearest, ok
}

// Hint returns "did you mean NEAREST?", or else the given advice.
func Hint(name string, known []string, advice string) string {
	if nearest, ok := Nearest(name, known); ok {
		return "did you mean " + nearest + "?"
	}
	return advice
}
