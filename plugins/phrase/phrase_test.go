package phrase

import "testing"

func TestPhrases(t *testing.T) {
	for want, got := range map[string]string{
		"0 rows":           Count(0, "row"),
		"1 row":            Count(1, "row"),
		"1, 2":             FirstFew([]int{1, 2}, 2),
		"1, 2, and 2 more": FirstFew([]int{1, 2, 3, 4}, 2),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
