package armexpr

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

var errArguments = errors.New("its arguments are of the wrong type or number")

// function takes evaluated arguments.
type function func(args []any) (any, error)

var functions = map[string]function{
	"true":    func([]any) (any, error) { return true, nil },
	"false":   func([]any) (any, error) { return false, nil },
	"not":     typed(1, func(b []bool) any { return !b[0] }),
	"and":     typed(2, func(b []bool) any { return !slices.Contains(b, false) }),
	"or":      typed(2, func(b []bool) any { return slices.Contains(b, true) }),
	"tolower": typed(1, func(s []string) any { return strings.ToLower(s[0]) }),
	"toupper": typed(1, func(s []string) any { return strings.ToUpper(s[0]) }),
	"trim":    typed(1, func(s []string) any { return strings.TrimSpace(s[0]) }),
	"replace": typed(3, func(s []string) any { return strings.ReplaceAll(s[0], s[1], s[2]) }),
	"split":   typed(2, split),
	"equals":  equals,
	"empty":   empty,
	"concat":  concat,
	"format":  format,
}

func (p *parser) call(name string, args []thunk) thunk {
	f, known := functions[strings.ToLower(name)]
	switch {
	case strings.EqualFold(name, "if") && len(args) == 3:
		return strict(func(condition []any) (any, error) {
			switch condition[0] {
			case true:
				return args[1]()
			case false:
				return args[2]()
			}
			return nil, fmt.Errorf("if(): %w", errArguments)
		}, args[0])
	case strings.EqualFold(name, "parameters") && len(args) == 1:
		return strict(func(name []any) (any, error) { return p.lookup(fmt.Sprint(name[0])) }, args...)
	case !known:
		return func() (any, error) { return nil, fmt.Errorf("%s() cannot be evaluated offline", name) }
	}
	return strict(func(values []any) (any, error) {
		result, err := f(values)
		if err != nil {
			return nil, fmt.Errorf("%s(): %w", name, err)
		}
		return result, nil
	}, args...)
}

// strict evaluates every argument, and then the function.
func strict(f function, args ...thunk) thunk {
	return func() (any, error) {
		values := make([]any, len(args))
		for i, arg := range args {
			var err error
			if values[i], err = arg(); err != nil {
				return nil, err
			}
		}
		return f(values)
	}
}

// typed makes a function of at least count arguments, all of one type.
func typed[T any](count int, f func([]T) any) function {
	return func(args []any) (any, error) {
		if len(args) < count {
			return nil, errArguments
		}
		values := make([]T, len(args))
		for i, arg := range args {
			var ok bool
			if values[i], ok = arg.(T); !ok {
				return nil, errArguments
			}
		}
		return f(values), nil
	}
}

func split(args []string) any {
	var parts []any
	for part := range strings.SplitSeq(args[0], args[1]) {
		parts = append(parts, part)
	}
	return parts
}

func equals(args []any) (any, error) {
	if len(args) != 2 {
		return nil, errArguments
	}
	return reflect.DeepEqual(args[0], args[1]), nil
}

func empty(args []any) (any, error) {
	if len(args) != 1 {
		return nil, errArguments
	}
	switch value := args[0].(type) {
	case []any:
		return len(value) == 0, nil
	case map[string]any:
		return len(value) == 0, nil
	}
	return args[0] == nil || args[0] == "", nil
}

func concat(args []any) (any, error) {
	if joined, err := typed(1, func(lists [][]any) any { return slices.Concat(lists...) })(args); err == nil {
		return joined, nil
	}
	parts, err := texts(args)
	return strings.Join(parts, ""), err
}

func format(args []any) (any, error) {
	parts, err := texts(args)
	if err != nil || len(parts) == 0 {
		return nil, errArguments
	}
	var pairs []string
	for i, part := range parts[1:] {
		pairs = append(pairs, fmt.Sprintf("{%d}", i), part)
	}
	return strings.NewReplacer(pairs...).Replace(parts[0]), nil
}

// texts reads arguments that are text or numbers.
func texts(args []any) ([]string, error) {
	parts := make([]string, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			parts[i] = arg
		case json.Number:
			parts[i] = arg.String()
		default:
			return nil, errArguments
		}
	}
	return parts, nil
}

// index reads a property, whose name ignores case, or an item of an array.
func index(args []any) (any, error) {
	key := fmt.Sprint(args[1])
	switch container := args[0].(type) {
	case map[string]any:
		if value, ok := container[key]; ok {
			return value, nil
		}
		for _, name := range slices.Sorted(maps.Keys(container)) {
			if strings.EqualFold(name, key) {
				return container[name], nil
			}
		}
	case []any:
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(container) {
			return container[i], nil
		}
	}
	return nil, fmt.Errorf("there is no property or item %q", key)
}
