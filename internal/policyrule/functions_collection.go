package policyrule

import (
	"errors"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

func collectionFunctions() []*function {
	return []*function{
		total("array", toArray, anything),
		total("createArray", func(args []value) value { return policyjson.NewArray(args...) }, anything).repeating().lastOptional(),
		pure("createObject", createObject, anything).repeating().lastOptional(),
		total("length", func(args []value) value { return integer(size(args[0])) }, aContainer),
		total("empty", func(args []value) value { return boolean(size(args[0]) == 0) }, aContainer),
		total("first", func(args []value) value { return element(args[0], 0) }, aSequence),
		total("last", func(args []value) value { return element(args[0], size(args[0])-1) }, aSequence),
		total("take", func(args []value) value { return part(args[0], 0, int64Of(args[1])) }, aSequence, anInteger),
		total("skip", func(args []value) value { return part(args[0], int64Of(args[1]), int64(size(args[0]))) }, aSequence, anInteger),
		total("items", items, kinds("an object", policyjson.Object)),
		search("indexOf", strings.Index, func(matches []int) int { return matches[0] }),
		search("lastIndexOf", strings.LastIndex, func(matches []int) int { return matches[len(matches)-1] }),
		pure("contains", containerHolds, kinds(aContainer.noun, policyjson.String, policyjson.Array, policyjson.Object), anything),
		setOperation("union", union),
		setOperation("intersection", intersection),
		{name: "tryGet", takes: []argument{anything, aKey}, variadic: true, call: tryGet},
	}
}

func size(v value) int { return lengthOf(v.Text()) + len(v.Items()) + len(v.Fields()) }

func toArray(args []value) value {
	if args[0].Kind() == policyjson.Array {
		return args[0]
	}
	return policyjson.NewArray(args[0])
}

func createObject(args []value) (value, error) {
	var fields []policyjson.Field
	seen := map[string]bool{}
	for pair := range slices.Chunk(args, 2) {
		if len(pair) != 2 || pair[0].Kind() != policyjson.String || seen[pair[0].Text()] {
			return value{}, errors.New("an object needs a value for each key, and keys that are different strings")
		}
		seen[pair[0].Text()] = true
		fields = append(fields, policyjson.Field{Key: pair[0].Text(), Value: pair[1]})
	}
	return policyjson.NewObject(fields...), nil
}

// part returns as much of a string or array as lies between two positions. Null stays null.
func part(v value, from, to int64) value {
	clamp := func(n int64) int64 { return min(max(n, 0), int64(size(v))) }
	switch from, to = clamp(from), clamp(to); v.Kind() {
	case policyjson.String:
		return fromUnits(unitsOf(v.Text())[from:to])
	case policyjson.Array:
		return policyjson.NewArray(v.Items()[from:to:to]...)
	default:
		return v
	}
}

func element(v value, i int) value {
	switch {
	case v.Kind() != policyjson.Array:
		return part(v, int64(i), int64(i)+1)
	case v.IsEmpty():
		return policyjson.NewNull()
	}
	return v.Items()[i]
}

func items(args []value) value {
	var pairs []value
	for _, f := range slices.SortedStableFunc(slices.Values(args[0].Fields()), func(a, b policyjson.Field) int {
		return strings.Compare(fold(a.Key), fold(b.Key))
	}) {
		pairs = append(pairs, policyjson.NewObject(policyjson.Field{Key: "key", Value: str(f.Key)}, policyjson.Field{Key: "value", Value: f.Value}))
	}
	return policyjson.NewArray(pairs...)
}

// positions returns where an array holds exactly this value.
func positions(list, v value) (found []int) {
	wanted := identity(v)
	for i, item := range list.Items() {
		if identity(item) == wanted {
			found = append(found, i)
		}
	}
	return found
}

var errSeekString = errors.New("only a string can be sought in a string or an object")

func search(name string, inString func(s, sought string) int, pick func(matches []int) int) *function {
	return pure(name, func(args []value) (value, error) {
		if args[0].Kind() == policyjson.String {
			if !aString.accepts(args[1]) {
				return value{}, errSeekString
			}
			s := fold(args[0].Text())
			if i := inString(s, fold(args[1].Text())); i >= 0 {
				return integer(lengthOf(s[:i])), nil
			}
		} else if matches := positions(args[0], args[1]); matches != nil {
			return integer(pick(matches)), nil
		}
		return integer(-1), nil
	}, aSequence, anything)
}

// containerHolds ignores case in strings and keys, but not in an array's members.
func containerHolds(args []value) (value, error) {
	switch container, sought := args[0], args[1]; {
	case container.Kind() == policyjson.Array:
		return boolean(positions(container, sought) != nil), nil
	case !aString.accepts(sought):
		return value{}, errSeekString
	case container.Kind() == policyjson.Object:
		return boolean(container.Has(sought.Text())), nil
	default:
		return boolean(strings.Contains(fold(container.Text()), fold(sought.Text()))), nil
	}
}

func tryGet(e *evaluator, args []value) (value, error) {
	v := e.index(args[0], args[1])
	if isMissing(v) {
		return policyjson.NewNull(), nil
	}
	for _, key := range args[2:] { // Only the first key may be missing.
		if v = e.index(v, key); v.IsZero() {
			return value{}, errors.New("a property or item after the first is missing")
		}
	}
	return v, nil
}

func setOperation(name string, combine func(a, b value) value) *function {
	return &function{name: name, takes: []argument{aCollection, aCollection}, variadic: true, call: func(e *evaluator, args []value) (value, error) {
		result := args[0]
		for _, arg := range args[1:] {
			if arg.Kind() != result.Kind() {
				return value{}, errors.New("it takes arrays or objects, but not both")
			}
			result = combine(result, arg)
			e.spend(4 * (size(result) + size(arg)))
			if err := e.checkSize(result); err != nil {
				return value{}, err
			}
		}
		return result, nil
	}}
}

// distinct keeps the first of each value that is wanted.
func distinct(values []value, wanted func(identity string) bool) value {
	seen := map[string]bool{}
	var kept []value
	for _, v := range values {
		if key := identity(v); !seen[key] && wanted(key) {
			seen[key], kept = true, append(kept, v)
		}
	}
	return policyjson.NewArray(kept...)
}

// union merges objects at every depth, and a later value wins.
func union(a, b value) value {
	if a.Kind() == policyjson.Array {
		return distinct(slices.Concat(a.Items(), b.Items()), func(string) bool { return true })
	}
	var fields []policyjson.Field
	position := map[string]int{}
	for _, f := range slices.Concat(a.Fields(), b.Fields()) {
		switch i, seen := position[fold(f.Key)]; {
		case !seen:
			position[fold(f.Key)], fields = len(fields), append(fields, f)
		case f.Value.Kind() == policyjson.Object && fields[i].Value.Kind() == policyjson.Object:
			fields[i].Value = union(fields[i].Value, f.Value)
		default:
			fields[i].Value = f.Value
		}
	}
	return policyjson.NewObject(fields...)
}

func intersection(a, b value) value {
	inB := map[string]bool{}
	for _, item := range b.Items() {
		inB[identity(item)] = true
	}
	if a.Kind() == policyjson.Array {
		return distinct(a.Items(), func(key string) bool { return inB[key] })
	}
	for _, f := range b.Fields() {
		inB[identity(policyjson.NewObject(f))] = true
	}
	return policyjson.NewObject(slices.DeleteFunc(slices.Clone(a.Fields()), func(f policyjson.Field) bool {
		return !inB[identity(policyjson.NewObject(f))]
	})...)
}
