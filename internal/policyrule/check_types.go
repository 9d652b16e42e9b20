package policyrule

import (
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// This file finds the expressions that are sure to give a value of the wrong type. Azure may save such a rule and fail
// only when it evaluates it, so each is a warning.

// resultKinds has the common functions whose result is always of one kind.
var resultKinds = func() map[string]policyjson.Kind {
	byName := map[string]policyjson.Kind{}
	for kind, names := range map[policyjson.Kind]string{
		policyjson.String: "addDays base64 format guid join padLeft replace string substring toLower toUpper trim uniqueString utcNow",
		policyjson.Bool:   "and bool contains empty endsWith equals false greater greaterOrEquals ipRangeContains less lessOrEquals not or startsWith true",
		policyjson.Number: "add div float indexOf int lastIndexOf length max min mod mul sub",
		policyjson.Array:  "array createArray items range split",
		policyjson.Object: "createObject policy requestContext resourceGroup subscription",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = kind
		}
	}
	return byName
}()

// examples has a value of each kind, to try on a function's arguments.
var examples = map[policyjson.Kind]value{
	policyjson.String: str(""), policyjson.Bool: boolean(true), policyjson.Number: integer(1),
	policyjson.Array: policyjson.NewArray(), policyjson.Object: policyjson.NewObject(), policyjson.Null: policyjson.NewNull(),
}

// kindGiven returns the kind of value that an expression is sure to give, or Absent.
func (c *checker) kindGiven(x *expression) policyjson.Kind {
	switch name, isParameter := x.nameGivenTo("parameters"); {
	case isParameter:
		return kindOf(c.Parameters.Get(name))
	case x.calls("concat") && slices.ContainsFunc(x.args, func(arg *expression) bool { return c.kindGiven(arg) == policyjson.String }):
		return policyjson.String
	case x.function != nil:
		return resultKinds[x.function.name]
	}
	return x.value.Kind()
}

// checkResult warns if an expression is sure to give another kind of value than the one that its user takes.
func (c *checker) checkResult(x *expression, user string, wanted policyjson.Kind) {
	if kind := c.kindGiven(x); x.kind == call && kind != policyjson.Absent && kind != wanted {
		c.problems.warnf(x.at, "%s takes %s, but this gives %s.", user, wanted, kind)
	}
}

func (c *checker) checkArgumentKinds(x *expression, at *place) {
	for i, arg := range x.args {
		if example, known := examples[c.kindGiven(arg)]; known {
			if err := x.function.checkArgument(i, example); err != nil {
				c.problems.warnf(at, "The evaluation will fail, which denies the request: %v.", err)
			}
		}
	}
}
