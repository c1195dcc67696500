package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// classNames spells classes as input.Description does.
func classNames(classes []any) ([]string, error) {
	names := make([]string, len(classes))
	texts, numbers := 0, 0
	for i, class := range classes {
		switch class := class.(type) {
		case string:
			names[i], texts = class, texts+1
		case float64:
			names[i] = strconv.FormatFloat(class, 'f', -1, 64)
			if finite(class) {
				numbers++
			}
		}
	}
	if max(texts, numbers) < len(classes) {
		return nil, errors.New("classes must be all text or all numbers")
	}
	return names, checkDistinct("classes", names)
}

func checkDistinct(key string, names []string) error {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			return fmt.Errorf("%s has %q twice", key, name)
		}
		seen[name] = true
	}
	return nil
}

// checkColumns checks that the columns, if there are any, make as many features
// as the learnt numbers are for.
func (m *Model) checkColumns(width int) error {
	made := 0
	for i, column := range m.Columns {
		if column.Name == "" {
			return fmt.Errorf("columns[%d] has no name", i)
		}
		if err := cmp.Or(checkNumber("fill", column.Fill), checkDistinct("categories", column.Categories)); err != nil {
			return fmt.Errorf("columns[%d].%w", i, err)
		}
		made += max(1, len(column.Categories))
	}
	if len(m.Columns) > 0 && made != width {
		return fmt.Errorf("its columns make %d features, but its numbers are for %d", made, width)
	}
	if len(m.Features) > 0 && len(m.Features) != width {
		return fmt.Errorf("it names %d features, but its numbers are for %d", len(m.Features), width)
	}
	return nil
}

func finite[F float32 | float64](x F) bool { return math.Abs(float64(x)) <= math.MaxFloat64 }

func checkNumber(key string, x float64) error {
	if !finite(x) {
		return fmt.Errorf("%s is not a finite number", key)
	}
	return nil
}

func checkLength(key string, got, want int) error {
	switch {
	case got == 0:
		return fmt.Errorf("%s is missing or empty", key)
	case got != want:
		return fmt.Errorf("%s has length %d, and should have %d", key, got, want)
	}
	return nil
}

func checkVector[F float32 | float64](key string, vector []F, length int) error {
	if i := slices.IndexFunc(vector, func(x F) bool { return !finite(x) }); i >= 0 {
		return fmt.Errorf("%s[%d] is not a finite number", key, i)
	}
	return checkLength(key, len(vector), length)
}

// checkMatrix checks that a matrix has a number of rows, all as long as the first.
func checkMatrix[F float32 | float64](key string, matrix [][]F, rows int) error {
	for i, row := range matrix {
		if err := checkVector(key+"["+strconv.Itoa(i)+"]", row, len(matrix[0])); err != nil {
			return err
		}
	}
	return checkLength(key, len(matrix), rows)
}
