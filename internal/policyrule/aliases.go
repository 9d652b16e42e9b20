package policyrule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// Aliases says where each alias's value is in a resource. One name may belong to several types. The zero value is empty.
type Aliases struct {
	byType map[string]map[string]alias // By folded type, then folded name.
	names  map[string]bool
}

type alias struct{ name, path string }

// NewAliases indexes a map from resource type, to alias, to path.
func NewAliases(paths map[string]map[string]string) Aliases {
	a := Aliases{byType: make(map[string]map[string]alias, len(paths)), names: map[string]bool{}}
	for resourceType, aliases := range paths {
		ofType := a.byType[fold(resourceType)]
		if ofType == nil {
			ofType = make(map[string]alias, len(aliases))
			a.byType[fold(resourceType)] = ofType
		}
		for name, path := range aliases {
			key := fold(name)
			ofType[key], a.names[key] = alias{name, path}, true
		}
	}
	return a
}

// ParseAliases reads the JSON form of what NewAliases takes.
func ParseAliases(v policyjson.Value) (Aliases, error) {
	const form = "expected a map from resource type to alias to path, such as azscope_policy_aliases gives"
	if !isMissing(v) && v.Kind() != policyjson.Object {
		return Aliases{}, fmt.Errorf("%s, but this is %s", form, v.Kind())
	}
	paths := make(map[string]map[string]string, len(v.Fields()))
	for _, ofType := range v.Fields() {
		if ofType.Value.Kind() != policyjson.Object {
			return Aliases{}, fmt.Errorf("%s, but %s is %s", form, quote(ofType.Key), ofType.Value.Kind())
		}
		paths[ofType.Key] = make(map[string]string, len(ofType.Value.Fields()))
		for _, f := range ofType.Value.Fields() {
			if f.Value.Kind() != policyjson.String {
				return Aliases{}, fmt.Errorf("%s, but the path of %s is %s", form, quote(f.Key), f.Value.Kind())
			}
			paths[ofType.Key][f.Key] = f.Value.Text()
		}
	}
	return NewAliases(paths), nil
}

// hint suggests an alias of the type that a mistyped name begins with, or else one with the same property.
func (a Aliases) hint(name string) string {
	resourceType, property := splitAlias(name)
	if len(name) > len(abridge(name)) {
		return ""
	}
	byProperty := map[string]string{}
	var properties []string
	for _, other := range a.byType[fold(resourceType)] {
		_, p := splitAlias(other.name)
		byProperty[p], properties = other.name, append(properties, p)
	}
	if closest := suggest.Nearest(strings.TrimPrefix(property, "properties."), properties); len(closest) > 0 {
		return suggest.Hint(byProperty[closest[0]], []string{byProperty[closest[0]]})
	}
	var namesakes []string
	namespace, _, _ := strings.Cut(name, "/")
	for _, ofType := range a.byType {
		for _, other := range ofType {
			if _, p := splitAlias(other.name); strings.EqualFold(p, property) && hasPrefixFold(other.name, namespace+"/") {
				namesakes = append(namesakes, other.name)
			}
		}
	}
	return suggest.Hint(name, namesakes)
}

// splitAlias returns what precedes an alias's property, which is a resource type or just a namespace, and the property.
func splitAlias(name string) (owner, property string) {
	i := strings.LastIndexByte(name, '/')
	return name[:max(i, 0)], name[i+1:]
}

// resolve finds where an alias's value is in a resource. The path is nil for an alias of another type.
func (e *evaluator) resolve(f *field, r *resource) (path, error) {
	key, ofType := fold(f.name), e.aliases.byType[fold(r.typeName)]
	if listed, ok := ofType[key]; ok {
		if found := parsePath(listed.path); len(found) > 0 {
			return found, nil
		}
		return nil, lacks("The alias %s has no plain path: Azure derives its value. Give it one in options.aliases.", quote(f.name))
	}
	owner, property := splitAlias(f.name)
	switch {
	case owner == "":
		return nil, lacks("%s is neither a field nor an alias.%s", quote(f.name), suggest.Hint(f.name, commonFields))
	case r.typeName == "":
		return nil, lacks("An alias belongs to a resource type, and the resource has none. Supply its type.")
	case strings.EqualFold(owner, r.typeName):
		if found := e.conventionalPath(r.body, parsePath(property)); found != nil {
			return found, nil
		}
	case strings.Contains(owner, "/"), !hasPrefixFold(r.typeName, owner+"/"), ofType != nil && e.aliases.names[key]:
		return nil, nil
	}
	if ofType != nil {
		e.spend(len(e.aliases.names) + len(ofType)*len(property))
		return nil, lacks("The aliases of %s do not include %s. Correct it, or add it to options.aliases.%s", r.typeName, quote(f.name), e.aliases.hint(f.name))
	}
	return nil, lacks("The resource has no value where the alias %s would be by convention, which may mean that it is kept elsewhere. "+
		"Supply options.aliases for %s, from the data source azscope_policy_aliases.", quote(f.name), r.typeName)
}

// conventionalPath follows an alias's own words, each inside "properties" or beside it. It is nil unless that leads to
// a value, or into an empty array.
func (e *evaluator) conventionalPath(body value, words path) path {
	var found path
	reached := []value{body}
	for i, word := range words {
		candidates := []path{{"properties", word}, {word}}
		if word == everyMember {
			candidates = candidates[1:]
			if len(reached) > 0 && !slices.ContainsFunc(reached, func(v value) bool { return v.Kind() == policyjson.Array }) {
				return nil
			}
		} else if i == 0 && spelling([]string{typeField, nameField, "id"}, word) != "" {
			candidates = candidates[:1] // An extension's alias "type" is not the resource's type.
		}
		var next []value
		for _, steps := range candidates {
			for _, v := range reached {
				next = e.follow(next, v, steps)
			}
			if next = slices.DeleteFunc(next, value.IsZero); len(next) > 0 || len(reached) == 0 || word == everyMember {
				found = append(found, steps...)
				break
			}
		}
		if len(next) == 0 && len(reached) > 0 && word != everyMember {
			return nil
		}
		reached = next
	}
	return found
}
