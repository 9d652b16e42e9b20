package main

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func idFile(segments string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte("func (id ThingId) Segments() []resourceids.Segment {\n\treturn []resourceids.Segment{\n" +
		segments + "\n\t}\n}\n")}
}

func TestReadShapes(t *testing.T) {
	t.Parallel()
	got, err := readShapes(fstest.MapFS{
		"things/id_thing.go": idFile(`
			resourceids.ScopeSegment("scope", "/subscriptions/example"),
			resourceids.StaticSegment("staticProviders", "providers", "providers"),
			resourceids.ResourceProviderSegment("staticNamespace", "Some.Things", "Some.Things"),
			resourceids.ConstantSegment("colour", PossibleValuesForColour(), "Red"),
			resourceids.UserSpecifiedSegment("thingName", "example"),`),
		"things/id_thing_test.go": idFile(`resourceids.StaticSegment("ignored", "ignored", "ignored"),`),
		"things/constants.go": {Data: []byte("const (\n\tColourRed  Colour = \"Red\"\n\tColourBlue Colour = \"Blue\"\n" +
			"\tSizeBig Size = \"Big\"\n)\n")},
	})
	if want := []string{"/{scope}/providers/Some.Things/{Red|Blue}/{name}"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestReadShapesRefusesWhatItDoesNotUnderstand(t *testing.T) {
	t.Parallel()
	for segment, want := range map[string]string{
		`resourceids.NewKindOfSegment("a", "b"),`:                         `unknown kind of segment "NewKindOf"`,
		`resourceids.StaticSegment(name, word, word),`:                    "understood 0 of 1 segments",
		`resourceids.ConstantSegment("a", PossibleValuesForGone(), "b"),`: `no constants of type "Gone"`,
	} {
		_, err := readShapes(fstest.MapFS{"things/id_thing.go": idFile(segment)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got the error %v, want %q", segment, err, want)
		}
	}
}

func TestSpellingsSettleDisagreementsWhateverTheOrder(t *testing.T) {
	t.Parallel()
	shapes := []string{
		"/providers/A.B/Things/{name}/subParts/{name}",
		"/providers/A.B/things/{name}/subparts/default",
		"/{scope}/providers/A.B/things/{name}/{X|Y}/{name}",
		"/subscriptions/{name}/providers/{name}/features/{name}",
	}
	want := []string{"A.B", "A.B/things", "A.B/things/subParts", "A.B/things/X", "A.B/things/Y"}
	for range 2 {
		if diff := cmp.Diff(want, spellings(shapes)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
		slices.Reverse(shapes)
	}
}

func TestTheCommittedTableFollowsFromTheCommittedShapes(t *testing.T) {
	t.Parallel()
	read := func(file string) []byte {
		text, err := os.ReadFile("../../" + file)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	shapes := slices.DeleteFunc(strings.Split(string(read(shapesFile)), "\n"), func(line string) bool { return !strings.HasPrefix(line, "/") })
	if !bytes.Equal(read(typesFile), render(spellings(shapes))) {
		t.Errorf("%s is out of date: run go run ./scripts/idshapes", typesFile)
	}
}
