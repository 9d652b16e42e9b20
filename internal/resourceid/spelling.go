package resourceid

import (
	_ "embed" // For the table of types.
	"strings"
	"sync"
)

//go:embed types.txt
var knownTypes string

// spellings is a tree of the known namespaces and types, by lower-case word. A nil tree knows nothing.
type spellings map[string]spelling

type spelling struct {
	word     string
	children spellings
}

var knownNamespaces = sync.OnceValue(func() spellings {
	root := spellings{}
	for line := range strings.Lines(knownTypes) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		level := root
		for word := range strings.SplitSeq(strings.TrimSpace(line), "/") {
			key := strings.ToLower(word)
			if _, ok := level[key]; !ok {
				level[key] = spelling{word, spellings{}}
			}
			level = level[key].children
		}
	}
	return root
})

// restore returns the word in its known case, or as given, and the words known to follow it.
func (s spellings) restore(word string) (string, spellings) {
	if known, ok := s[strings.ToLower(word)]; ok {
		return known.word, known.children
	}
	return word, nil
}
