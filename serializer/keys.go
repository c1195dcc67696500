package serializer

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// mostKeysListed bounds the unknown keys that an error message lists.
const mostKeysListed = 16

// unknownKeys are the keys of a map that its struct lacks.
type unknownKeys struct {
	first [mostKeysListed][]byte
	count int
}

func (u *unknownKeys) add(key []byte) {
	if u.count < len(u.first) {
		u.first[u.count] = key
	}
	u.count++
}

// check decides whether the keys may be skipped, given which fields of the
// struct t the map had.
func (u *unknownKeys) check(t reflect.Type, fields []field, seen []bool) error {
	if u.count == 0 {
		return nil
	}
	shared := slices.Contains(seen, true)
	var wanted []string
	for i, f := range fields {
		if !shared || !seen[i] && !f.omitEmpty {
			wanted = append(wanted, f.key)
		}
	}
	const advice = "the sender and the receiver must use the same names"
	switch {
	case !shared:
		return fmt.Errorf("found the keys [%s], but %v has the keys [%s]; %s", u.list(), t, strings.Join(wanted, ", "), advice)
	case len(wanted) > 0:
		return fmt.Errorf("found the keys [%s], which %v lacks, and not the keys [%s], which it requires; %s, and a field that may be absent must be omitempty",
			u.list(), t, strings.Join(wanted, ", "), advice)
	}
	return nil
}

func (u *unknownKeys) list() string {
	var found []string
	for _, key := range u.first[:min(u.count, len(u.first))] {
		found = append(found, printable(string(key)))
	}
	if more := u.count - len(u.first); more > 0 {
		found = append(found, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(found, ", ")
}
