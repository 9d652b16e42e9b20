package policyrule

import (
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// member is a known key of an object, in its documented spelling.
type member struct {
	key   string
	value value
	at    *place
}

type members []member

// object returns the known keys of an object, and reports whether it is an object with no others.
func (p *parser) object(v value, at *place, noun string, known []string) (found members, ok bool) {
	if v.Kind() != policyjson.Object {
		p.problems.errorf(at, "Expected an object for %s, but this is %s.", noun, v.Kind())
		return nil, false
	}
	unknown := 0
	for _, f := range v.Fields() {
		m := member{spelling(known, f.Key), f.Value, at.key(f.Key)}
		switch i := slices.IndexFunc(found, func(earlier member) bool { return earlier.key == m.key }); {
		case m.key == "":
			if unknown++; p.problems.hasRoom(false) {
				p.problems.errorf(m.at, "%s is not a key of %s.%s", quote(f.Key), noun, nearest(f.Key, known))
			}
		case i >= 0:
			p.problems.warnf(m.at, "The key %s is given twice, in different case.", m.key)
			found[i] = m
		default:
			found = append(found, m)
		}
	}
	return found, unknown == 0
}

func (ms members) get(key string) member {
	for _, m := range ms {
		if m.key == key {
			return m
		}
	}
	return member{}
}

// partition splits the members by a test. On each side a null counts only if there is nothing else, because
// Terraform fills objects of one type with nulls.
func (ms members) partition(test func(member) bool) (passed, failed members) {
	for _, m := range ms {
		side := &failed
		if test(m) {
			side = &passed
		}
		switch {
		case len(*side) == 1 && isMissing((*side)[0].value):
			(*side)[0] = m
		case len(*side) == 0 || !isMissing(m.value):
			*side = append(*side, m)
		}
	}
	return passed, failed
}

func (ms members) names() string {
	names := make([]string, len(ms))
	for i, m := range ms {
		names[i] = m.key
	}
	return strings.Join(names, " and ")
}

// otherLanguages are words that people bring from elsewhere, which are too far from Azure's to be taken for typos.
var otherLanguages = map[string]string{
	"and": allOfKey, "or": anyOfKey, "lessthan": "less", "greaterthan": "greater", "startswith": "like", "endswith": "like",
	"int": "Integer", "number": "Integer", "bool": "Boolean", "list": "Array", "map": "Object", "default": "defaultValue",
}

// nearest returns a sentence that leads to a valid word: the closest one, or all of them if they are few.
func nearest(given string, valid []string) string {
	if meant := otherLanguages[strings.ToLower(given)]; slices.Contains(valid, meant) {
		given = meant
	}
	const few = 12
	hint := suggest.Hint(given, valid)
	if hint == "" && len(valid) > 0 && len(valid) <= few {
		return " Valid: " + strings.Join(valid, ", ") + "."
	}
	return hint
}
