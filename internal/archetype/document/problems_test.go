package document

import (
	"fmt"
	"testing"
)

func TestAnErrorSurvivesAFloodOfWarnings(t *testing.T) {
	const flood = 60_000
	set := ProblemSet{}
	for i := range flood {
		set.Warnf(Place{"a.json", fmt.Sprint(i)}, "Unused.")
	}
	set.Errorf(Place{"b.json", "name"}, "Missing.")
	if len(set) >= flood {
		t.Errorf("the set holds all %d problems", len(set))
	}
	if first := set.Sorted()[0]; first.Warning || first.Place.Source != "b.json" {
		t.Errorf("the first problem is %v, want an error in b.json", first)
	}
}
