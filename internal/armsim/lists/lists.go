// Package lists holds the few operations on slices that the simulator needs and the standard library lacks.
package lists

import (
	"maps"
	"slices"
	"strings"
)

func Filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func ContainsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// MissingFrom lists the names that others lacks, ignoring case.
func MissingFrom(others, names []string) []string {
	return Filter(names, func(name string) bool { return !ContainsFold(others, name) })
}

// Respelled gives the usual spelling of a word, if it is one of them.
func Respelled(word string, usual ...string) string {
	for _, spelling := range usual {
		if strings.EqualFold(spelling, word) {
			return spelling
		}
	}
	return word
}

func SortedValues[V any](values map[string]V) []V {
	return Map(slices.Sorted(maps.Keys(values)), func(key string) V { return values[key] })
}
