package policyrule

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

func logicFunctions() []*function {
	isFalse := func(v value) bool { return !isTrue(v) }
	return []*function{
		{name: "if", takes: []argument{aBoolean, anything, anything}}, // The evaluator takes one branch.
		total("true", func([]value) value { return boolean(true) }),
		total("false", func([]value) value { return boolean(false) }),
		total("null", func([]value) value { return policyjson.NewNull() }),
		total("not", func(args []value) value { return boolean(isFalse(args[0])) }, aBoolean),
		total("and", func(args []value) value { return boolean(!slices.ContainsFunc(args, isFalse)) }, aBoolean, aBoolean).repeating(),
		total("or", func(args []value) value { return boolean(slices.ContainsFunc(args, isTrue)) }, aBoolean, aBoolean).repeating(),
		total("coalesce", func(args []value) value {
			return args[max(0, slices.IndexFunc(args, func(v value) bool { return !isMissing(v) }))]
		}, anything).repeating(),
		total("equals", func(args []value) value { return boolean(identity(args[0]) == identity(args[1])) }, anything, anything),
		pure("bool", toBoolean, anything),
		comparison("less", func(order int) bool { return order < 0 }),
		comparison("lessOrEquals", func(order int) bool { return order <= 0 }),
		comparison("greater", func(order int) bool { return order > 0 }),
		comparison("greaterOrEquals", func(order int) bool { return order >= 0 }),
	}
}

func toBoolean(args []value) (value, error) {
	switch s := strings.TrimSpace(args[0].Scalar()); {
	case args[0].Kind() == policyjson.Number:
		return boolean(floatOf(args[0]) != 0), nil
	case isBoolean(s):
		return boolean(strings.EqualFold(s, "true")), nil
	}
	return value{}, errors.New(`it takes a number, a boolean, "true" or "false"`)
}

func comparison(name string, holds func(order int) bool) *function {
	return &function{name: name, takes: []argument{anything, anything}, call: func(e *evaluator, args []value) (value, error) {
		switch a, b := args[0], args[1]; {
		case a.Kind() == policyjson.Number && b.Kind() == policyjson.Number:
			return boolean(holds(compareNumbers(a, b))), nil
		case aString.accepts(a) && aString.accepts(b):
			e.spend(len(a.Text()) + len(b.Text()))
			return boolean(holds(compareStrings(a.Text(), b.Text()))), nil
		default:
			return value{}, fmt.Errorf("it cannot compare %s with %s", a.Kind(), b.Kind())
		}
	}}
}

func numberFunctions() []*function {
	return []*function{
		arithmetic("add", (*big.Int).Add),
		arithmetic("sub", (*big.Int).Sub),
		arithmetic("mul", (*big.Int).Mul),
		arithmetic("div", (*big.Int).Quo),
		arithmetic("mod", (*big.Int).Rem),
		extreme("min", slices.MinFunc[[]value]),
		extreme("max", slices.MaxFunc[[]value]),
		pure("int", toInteger, aKey),
		pure("float", toFloat, kinds("a number or a string", policyjson.Number, policyjson.String)),
		pure("range", integerRange, anInteger, anInteger),
	}
}

func arithmetic(name string, operate func(result, a, b *big.Int) *big.Int) *function {
	return pure(name, func(args []value) (value, error) {
		a, b := big.NewInt(int64Of(args[0])), big.NewInt(int64Of(args[1]))
		if b.Sign() == 0 && (name == "div" || name == "mod") {
			return value{}, errors.New("it cannot divide by zero")
		}
		if !operate(a, a, b).IsInt64() {
			return value{}, errors.New("the result does not fit in 64 bits")
		}
		return policyjson.NewInteger(a.Int64()), nil
	}, anInteger, anInteger)
}

func extreme(name string, pick func([]value, func(a, b value) int) value) *function {
	return pure(name, func(args []value) (value, error) {
		if len(args) == 1 && args[0].Kind() == policyjson.Array {
			args = args[0].Items()
		}
		if len(args) == 0 || slices.ContainsFunc(args, func(v value) bool { return v.Kind() != policyjson.Number }) {
			return value{}, errors.New("it takes one or more numbers, or an array of them")
		}
		return pick(args, compareNumbers), nil
	}, anything).repeating()
}

func toInteger(args []value) (value, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(args[0].Scalar()), 10, 64)
	if err != nil {
		return value{}, errors.New("the string is not an integer")
	}
	return policyjson.NewInteger(n), nil
}

func toFloat(args []value) (value, error) {
	f, err := strconv.ParseFloat(strings.TrimSpace(args[0].Scalar()), 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return value{}, errors.New("its argument is not a number in range")
	}
	digits := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	return policyjson.NewNumber(json.Number(digits)), nil
}

func integerRange(args []value) (value, error) {
	const most = 10000
	start, n := int64Of(args[0]), int64Of(args[1])
	if n < 0 || n > most || start < math.MinInt32 || start > math.MaxInt32-n+1 {
		return value{}, fmt.Errorf("it makes 0 to %d integers of 32 bits", most)
	}
	items := make([]value, n)
	for i := range items {
		items[i] = policyjson.NewInteger(start + int64(i))
	}
	return policyjson.NewArray(items...), nil
}
