package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// spellings returns every namespace and full type in the shapes, once, in order. Where the SDK spells one in two ways,
// the spelling in more shapes wins, and then the one with the earlier capital.
func spellings(shapes []string) []string {
	votes := map[string]map[string]int{} // By lower-case full type, then by the spelling of its last word.
	for _, shape := range shapes {
		for _, fullType := range typesIn(shape) {
			key := strings.ToLower(fullType)
			if votes[key] == nil {
				votes[key] = map[string]int{}
			}
			votes[key][fullType[strings.LastIndex(fullType, "/")+1:]]++
		}
	}

	chosen := map[string]string{}
	var fullTypes []string
	for _, key := range slices.Sorted(maps.Keys(votes)) { // A type sorts before its children.
		count := votes[key]
		spelling := slices.MinFunc(slices.Collect(maps.Keys(count)), func(a, b string) int {
			return cmp.Or(cmp.Compare(count[b], count[a]), cmp.Compare(a, b))
		})
		if at := strings.LastIndex(key, "/"); at >= 0 {
			spelling = chosen[key[:at]] + "/" + spelling
		}
		chosen[key] = spelling
		fullTypes = append(fullTypes, spelling)
	}
	return fullTypes
}

// typesIn returns the namespaces and full types that a shape passes through.
func typesIn(shape string) []string {
	words := strings.Split(strings.TrimPrefix(shape, "/"+anyScope), "/")[1:]
	var all, current []string
	for at := 0; at+1 < len(words); at += 2 {
		if words[at] == "providers" {
			current = choices(words[at+1])
		} else {
			current = extend(current, choices(words[at]))
		}
		all = append(all, current...)
	}
	return all
}

// choices returns the fixed words that may stand for one segment of a shape.
func choices(word string) []string {
	if word == anyName || word == anyScope {
		return nil
	}
	return strings.Split(strings.Trim(word, "{}"), "|")
}

func extend(parents, children []string) []string {
	var fullTypes []string
	for _, parent := range parents {
		for _, child := range children {
			fullTypes = append(fullTypes, parent+"/"+child)
		}
	}
	return fullTypes
}
