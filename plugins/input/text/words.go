package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func describeSize(bytes int64) string {
	if bytes < 1000 {
		return plural(int(bytes), "byte")
	}
	size, units := float64(bytes)/1000, []string{"kB", "MB", "GB", "TB"}
	for size >= 999.95 && len(units) > 1 {
		size, units = size/1000, units[1:]
	}
	return fmt.Sprintf("%.1f %s", size, units[0])
}

// excerpt quotes the start of a cell or a name.
func excerpt(text string) string {
	const most = 60
	if len(text) > most {
		return fmt.Sprintf("%.*q...", most, text)
	}
	return strconv.Quote(text)
}

// listNames quotes the first few names.
func listNames(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = excerpt(name)
	}
	return firstFew(quoted)
}

// firstFew lists the first few items.
func firstFew(items []string) string {
	const most = 12
	if len(items) > most {
		return fmt.Sprintf("%s, and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// shellWord returns text as it would be typed after a flag.
func shellWord(text string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	}
	if strings.ContainsFunc(text, special) {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return text
}
