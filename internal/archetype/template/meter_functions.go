package template

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

const maxPatternLength = 4096

var errLongPattern = fmt.Errorf("a regular expression has more than %d bytes", maxPatternLength)

// costs has an entry for each function that can take far more than the size of its arguments. The entry pays before
// the call. It gets the arguments converted and counted.
var costs = map[string]func(*meter, []cty.Value){
	"coalesce": conversionCost, "tolist": conversionCost, "tomap": conversionCost, "toset": conversionCost,
	"csvdecode": csvCost, "jsondecode": decodingCost, "length": characterCost, "substr": characterCost,
	"format":     func(m *meter, args []cty.Value) { formatCost(m, args, false) },
	"formatlist": func(m *meter, args []cty.Value) { formatCost(m, args, true) },
	"regex":      func(m *meter, args []cty.Value) { searchCost(m, args[0].AsString(), args[1].AsString(), 1) },
	"regexall":   func(m *meter, args []cty.Value) { searchCost(m, args[0].AsString(), args[1].AsString(), math.MaxInt) },
	"tonumber":   func(m *meter, args []cty.Value) { m.checkAsNumber(args[0]) },
	"indent":     indentCost, "join": joinCost, "lookup": lookupCost, "replace": replaceCost, "split": splitCost, "trim": trimCost,
}

// limit returns a function that pays for its call. It takes over the conversion of arguments from HCL, since that
// can be the costly part.
func (m *meter) limit(f function.Function, cost func(*meter, []cty.Value)) function.Function {
	parameters, variadic := f.Params(), f.VarParam()
	unconverted := func(p function.Parameter) function.Parameter {
		return function.Parameter{
			Name: p.Name, Type: cty.DynamicPseudoType, AllowNull: p.AllowNull, AllowDynamicType: true,
			AllowMarked: true, // Nothing is marked, and looking for marks copies the value.
		}
	}
	spec := &function.Spec{Type: function.StaticReturnType(cty.DynamicPseudoType)}
	for _, p := range parameters {
		spec.Params = append(spec.Params, unconverted(p))
	}
	if variadic != nil {
		spec.VarParam = new(unconverted(*variadic))
	}
	spec.Impl = func(given []cty.Value, _ cty.Type) (result cty.Value, err error) {
		m.spendOnConversion(size{values: len(given)})
		args := make([]cty.Value, len(given))
		for i, arg := range given {
			p := variadic
			if i < len(parameters) {
				p = &parameters[i]
			}
			if args[i], err = m.convert(arg, p.Type); err != nil {
				return cty.NilVal, function.NewArgError(i, err)
			}
		}
		if cost != nil {
			cost(m, args)
		}
		if m.err != nil {
			return cty.NilVal, m.err
		}
		result, err = f.Call(args)
		if panicked, ok := errors.AsType[function.PanicError](err); ok { // Its own message is a stack trace.
			err = fmt.Errorf("an argument is out of range: %v", panicked.Value)
		}
		return result, err
	}
	return function.New(spec)
}

func (m *meter) convert(v cty.Value, to cty.Type) (cty.Value, error) {
	if to == cty.Number {
		m.checkAsNumber(v)
	} else if to.IsCollectionType() && !v.Type().IsCollectionType() {
		m.spendOnConversion(m.measure(v))
	}
	if m.err != nil {
		return cty.NilVal, m.err
	}
	return convert.Convert(v, to)
}

func conversionCost(m *meter, args []cty.Value) {
	m.spendOnConversion(m.measure(cty.TupleVal(args)))
}

// lookupCost pays for converting the default to the type of a map's elements.
func lookupCost(m *meter, args []cty.Value) {
	if typ := args[0].Type(); typ.IsMapType() {
		_, _ = m.convert(args[2], typ.ElementType()) // The call reports a default that does not fit.
	}
}

func decodingCost(m *meter, args []cty.Value) {
	const perValue = 2 // Each is built with a type of its own.
	s := args[0].AsString()
	m.build(perValue*(strings.Count(s, ",")+strings.Count(s, "\n")), 0)
}

// csvCost also checks the header, which every row repeats.
func csvCost(m *meter, args []cty.Value) {
	decodingCost(m, args)
	s := args[0].AsString()
	header, _ := csv.NewReader(strings.NewReader(s)).Read() // The call reports what is not valid.
	m.expect(float64(len(strings.Join(header, ""))) * float64(strings.Count(s, "\n")))
}

// characterCost pays for finding where a string's characters start, which is slower than reading it.
func characterCost(m *meter, args []cty.Value) {
	const slowness = 16
	if args[0].Type() == cty.String {
		m.spend(slowness * readingWork(args[0].AsString()))
	}
}

func splitCost(m *meter, args []cty.Value) {
	m.build(strings.Count(args[1].AsString(), args[0].AsString()), 0)
}

func trimCost(m *meter, args []cty.Value) {
	m.spend(readingWork(args[0].AsString()) * readingWork(args[1].AsString()))
}

func indentCost(m *meter, args []cty.Value) {
	spaces, _ := args[0].AsBigFloat().Float64()
	m.expect(spaces * float64(max(1, strings.Count(args[1].AsString(), "\n"))))
	m.build(0, int(max(0, min(spaces, maxBytes)))) // The padding is built even if no line needs it.
}

func joinCost(m *meter, args []cty.Value) {
	separators := -1
	for _, list := range args[1:] {
		separators += list.LengthInt()
	}
	m.expect(float64(separators) * float64(len(args[0].AsString())))
}

func replaceCost(m *meter, args []cty.Value) {
	s, search, replacement := args[0].AsString(), args[1].AsString(), args[2].AsString()
	pattern, isPattern := cutSlashes(search)
	if !isPattern {
		m.expect(float64(strings.Count(s, search)) * float64(len(replacement)))
		return
	}
	matches, matched := searchCost(m, pattern, s, math.MaxInt)
	m.expect(float64(matches)*float64(len(replacement)) + float64(matched)*float64(strings.Count(replacement, "$")))
}

// searchCost pays for finding up to limit matches, and returns how many there are and how many bytes they cover.
// It searches for one at a time, because each search can read on to the end of the string.
func searchCost(m *meter, pattern, s string, limit int) (matches, matched int) {
	if m.failIf(len(pattern) > maxPatternLength, errLongPattern); m.err != nil {
		return 0, 0
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0, 0 // The call reports it.
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return 0, 0
	}
	// A search can be at every instruction at once, each with its own copy of the groups.
	const slowness = 8
	groups := parsed.MaxCap()
	workPerByte := float64(len(program.Inst)*(slowness+groups)) / bytesPerWork
	m.spend(float64(len(program.Inst) * (slowness + groups)))
	m.failIf(float64(len(s))*workPerByte > maxWork, errTooMuchWork)
	if m.err != nil {
		return 0, 0
	}
	for compiled := regexp.MustCompile(pattern); m.err == nil && matches < limit; {
		reader := strings.NewReader(s)
		match := compiled.FindReaderIndex(reader)
		m.spend(operandWork + float64(len(s)-reader.Len())*workPerByte)
		if match == nil {
			break
		}
		matches, matched = matches+1, matched+match[1]-match[0]
		m.build(1+groups, groups*(match[1]-match[0]))
		if s == "" {
			break
		}
		s = s[max(match[1], 1):]
	}
	return matches, matched
}

// formatVerb captures the width, precision, argument number and letter.
var formatVerb = regexp.MustCompile(`%[-+# 0]*([0-9]*)(?:\.([0-9]*))?(?:\[([0-9]+)\])?([a-zA-Z%])`)

// formatCost checks what format would build or, if each is set, what formatlist would for all its rows.
func formatCost(m *meter, args []cty.Value, each bool) {
	format, args := args[0].AsString(), args[1:]
	rows := 1
	isList := func(v cty.Value) bool {
		return each && isPresent(v) && (v.Type().IsListType() || v.Type().IsSetType() || v.Type().IsTupleType())
	}
	for _, arg := range args {
		if isList(arg) {
			rows = arg.LengthInt()
		}
	}
	if m.build(max(rows, 1)*min(strings.Count(format, "%"), maxValues+1), 0); m.err != nil {
		return
	}
	length, position := float64(rows)*float64(len(format)), 0
	for _, verb := range formatVerb.FindAllStringSubmatch(format, -1) {
		if verb[4] == "%" {
			continue
		}
		if position++; verb[3] != "" {
			position, _ = strconv.Atoi(verb[3]) // Out of range gives the largest int.
		}
		if position < 1 || position > len(args) || m.err != nil {
			break // So does the call.
		}
		arg := args[position-1]
		width, _ := strconv.ParseFloat(verb[1], 64) // None gives 0, and out of range infinity.
		precision, _ := strconv.ParseFloat(verb[2], 64)
		switch {
		case strings.ContainsAny(verb[4], "sqvt"):
			precision = 0 // It can only shorten.
		case isList(arg):
			for _, element := range arg.AsValueSlice() {
				m.checkAsNumber(element)
			}
		default:
			m.checkAsNumber(arg)
		}
		s, times := m.measure(arg), rows
		if isList(arg) {
			times = 1
		}
		m.spend(s.work * float64(times))
		length += float64(rows)*(width+precision) + float64(times)*float64(s.bytes)
	}
	m.expect(length)
}
