//go:build !linux

package slab

func ordinary(floats int) []float64 { return make([]float64, floats) }
