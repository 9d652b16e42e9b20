package policyrule

import (
	"errors"
	"fmt"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// Lookup returns the value of a parameter.
type Lookup func(name string) (policyjson.Value, error)

// Expand returns a value with each expression in it replaced by its result, as a set does for the values that it passes
// on. The branch that if() does not take is not evaluated, so lookup sees only the parameters that matter.
func Expand(v policyjson.Value, lookup Lookup) (policyjson.Value, error) {
	var p parser
	x := p.operand(v, top)
	if errs := p.problems.Errors(); len(errs) > 0 {
		return value{}, errors.New(strings.TrimSuffix(errs[0], "."))
	}
	e := evaluator{parameter: lookup}
	return e.evaluate(x)
}

// evaluator is the state of one evaluation.
type evaluator struct {
	parameter Lookup
	aliases   Aliases
	context   Context
	// evaluated is what field() reads, and nil where there is no resource. subject is what conditions read.
	evaluated, subject *resource
	iterations         []iteration
	reasons            []reason
	work               int
}

// lack is the error for something that cannot be told from the input. Any other error is one that Azure would meet too.
type lack struct{ message string }

func (l *lack) Error() string { return l.message }

func lacks(format string, args ...any) error { return &lack{fmt.Sprintf(format, args...)} }

func isLack(err error) bool {
	_, found := errors.AsType[*lack](err)
	return found
}

// maxWork bounds an evaluation's time and memory, which nested counts and functions could multiply without end.
// A unit is one value visited, or bytesPerUnit of a string.
const (
	maxWork      = 10_000_000
	bytesPerUnit = 4
)

var errTooMuchWork = fmt.Errorf("the evaluation takes more than %d steps: use a smaller resource, or fewer nested counts", maxWork)

func (e *evaluator) spend(units int)  { e.work += units }
func (e *evaluator) spendOn(s string) { e.work += 1 + len(s)/bytesPerUnit }
func (e *evaluator) exhausted() bool  { return e.work > maxWork }

func (e *evaluator) get(v value, key string) value {
	e.spend(1 + len(v.Fields())*(1+len(key)/32)/4)
	return v.Get(key)
}

// weigh spends the work of reading a whole value, and returns its number of nodes and its depth.
func (e *evaluator) weigh(v value) (nodes, depth int) {
	if e.spendOn(v.Scalar()); e.exhausted() {
		return 1, 0
	}
	add := func(child value) {
		n, d := e.weigh(child)
		nodes, depth = nodes+n, max(depth, d+1)
	}
	for _, item := range v.Items() {
		add(item)
	}
	for _, f := range v.Fields() {
		e.spendOn(f.Key)
		add(f.Value)
	}
	return nodes + 1, depth
}

func (e *evaluator) evaluate(x *expression) (value, error) {
	if e.spendOn(x.value.Scalar()); e.exhausted() {
		return value{}, errTooMuchWork
	}
	switch x.kind {
	case literal:
		return x.value, nil
	case call:
		return e.call(x)
	case selection:
		return e.selection(x)
	case doubtful:
		return value{}, lacks("Azure may or may not take this for an expression. Remove the space outside its brackets.")
	default:
		parts, err := e.evaluateAll(x.args)
		if x.kind == array || err != nil {
			return policyjson.NewArray(parts...), err
		}
		return createObject(parts)
	}
}

func (e *evaluator) evaluateAll(xs []*expression) ([]value, error) {
	values := make([]value, len(xs))
	for i, x := range xs {
		var err error
		if values[i], err = e.evaluate(x); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (e *evaluator) call(x *expression) (value, error) {
	f := x.function
	switch {
	case f == nil && isForbidden(x.name):
		return value{}, fmt.Errorf("a policy rule may not call %s()", abridge(x.name))
	case f == nil:
		return value{}, lacks("%s() is not a function that is known here.", abridge(x.name))
	case !f.takesCount(len(x.args)):
		return value{}, errors.New(f.describeCount(len(x.args)))
	case f.needsResource && e.evaluated == nil:
		return value{}, fmt.Errorf("%s() cannot be evaluated offline", f.name)
	case f.name == "if":
		return e.branch(x)
	}
	args, err := e.evaluateAll(x.args)
	if err == nil {
		err = f.checkArguments(args)
	}
	if err != nil {
		return value{}, err
	}
	e.spend(2)
	result, err := f.call(e, args)
	if err == nil {
		err = e.checkSize(result)
	}
	if err != nil && !isLack(err) && f.name != "parameters" {
		err = fmt.Errorf("%s(): %w", f.name, err)
	}
	return result, err
}

func (e *evaluator) branch(x *expression) (value, error) {
	condition, err := e.evaluate(x.args[0])
	if err == nil {
		err = x.function.checkArguments([]value{condition})
	}
	switch {
	case err != nil:
		return value{}, err
	case isTrue(condition):
		return e.evaluate(x.args[1])
	}
	return e.evaluate(x.args[2])
}

var errTooLong = fmt.Errorf("the result is longer than the %d characters that Azure allows", maxStringLength)

func (e *evaluator) checkSize(result value) error {
	switch nodes, depth := e.weigh(result); {
	case e.exhausted():
		return errTooMuchWork
	case nodes > maxValueNodes:
		return fmt.Errorf("the result has more than the %d values that Azure allows", maxValueNodes)
	case depth > maxValueDepth:
		return fmt.Errorf("the result nests deeper than the %d levels that Azure allows", maxValueDepth)
	case len(result.Text()) > maxStringLength && lengthOf(result.Text()) > maxStringLength:
		return errTooLong
	}
	return nil
}

func (e *evaluator) selection(x *expression) (value, error) {
	base, written := x.args[0], x.args[1:]
	keys, err := e.evaluateAll(written)
	if err != nil {
		return value{}, err
	}
	var v value
	if part := contextPartOf(base); part != nil && e.evaluated != nil {
		v, err = e.contextProperty(part, keys[0].Scalar())
		// The built-in rules that inherit a tag rely on a missing one being "".
		if len(keys) == 2 && strings.EqualFold(keys[0].Text(), "tags") && err == nil && e.get(v, keys[1].Scalar()).IsZero() {
			return policyjson.NewString(""), nil
		}
		keys, written = keys[1:], written[1:]
	} else {
		v, err = e.evaluate(base)
	}
	for i := 0; i < len(keys) && err == nil; i++ {
		from := v
		if v = e.index(from, keys[i]); v.IsZero() {
			name := "with the computed key" // It may come from a parameter.
			if written[i].kind == literal {
				name = quote(keys[i].Scalar())
			}
			err = fmt.Errorf("there is no property or item %s in %s", name, from.Kind())
		}
	}
	return v, err
}

// index returns a property, whose name ignores case, or an item of an array. It is absent if there is none.
func (e *evaluator) index(from, key value) value {
	if i, ok := integerOf(key); ok && i >= 0 && i < int64(len(from.Items())) {
		return from.Items()[i]
	}
	if key.Kind() != policyjson.String {
		return value{}
	}
	return e.get(from, key.Text())
}
