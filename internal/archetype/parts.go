package archetype

import (
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
)

// allParts is the key that stands for all of an assignment's effects, messages or exemptions.
const allParts = "*"

// part is one of an assignment's effects or messages, by reference ID, or one of its exemptions, by name. A part for
// all replaces whatever earlier steps set.
type part[T any] struct {
	key    string
	at     Place
	value  T
	remove bool // It is false, which takes away what earlier steps set.
}

// decodeParts reads an object of parts, or a bare value for all. That one comes first, so that the others win over it.
func decodeParts[T any](n document.Node, decode func(document.Node) T) []part[T] {
	var parts []part[T]
	for _, entry := range partEntries(n) {
		p := part[T]{key: entry.Key, at: entry.At, remove: entry.Value == false || entry.Value == "false"}
		switch {
		case entry.Key == "":
			entry.Errorf("A key cannot be empty.")
			continue
		case entry.Value == "":
			entry.Errorf("A value is required. To take away what an earlier step set, write false.")
			continue
		case !p.remove:
			p.value = decode(entry)
		}
		if p.key == allParts {
			parts = slices.Insert(parts, 0, p)
		} else {
			parts = append(parts, p)
		}
	}
	return parts
}

func partEntries(n document.Node) []document.Node {
	if _, isObject := n.Value.(map[string]any); isObject {
		return setEntries(n)
	}
	n.Key = allParts
	return []document.Node{n}
}

// recordPart notes a part's source, and warns of a false that no assignment had anything to take away for.
func recordPart[T any](r *resolver, sources *map[string]string, p part[T], removed bool, advice string) {
	if *sources == nil || p.key == allParts {
		*sources = map[string]string{}
	}
	for key := range *sources {
		if fold(key) == fold(p.key) {
			delete(*sources, key)
		}
	}
	(*sources)[p.key] = p.at.String()
	if p.remove {
		r.reportUnlessUsed(removed, Problem{Place: p.at, Warning: true, Message: "This takes nothing away: no earlier step sets it." + advice})
	}
}
