package policyrule_test

import (
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
)

// failer is what testing and rapid have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func parse(t failer, text string) policyjson.Value {
	t.Helper()
	v, err := policyjson.ParseFile(text)
	if err != nil {
		t.Fatalf("%v in %.300s", err, text)
	}
	return v
}

func sameJSON(a, b policyjson.Value) bool {
	return policyjson.Rule.Equal(policyjson.NewArray(a), policyjson.NewArray(b))
}

func definition(t failer, condition, then string) policyrule.Definition {
	t.Helper()
	return policyrule.Definition{Mode: "All", Rule: parse(t, `{"if":`+condition+`,"then":`+then+`}`)}
}

func denying(t failer, condition string) policyrule.Definition {
	t.Helper()
	return definition(t, condition, `{"effect":"deny"}`)
}

func evaluate(t failer, d policyrule.Definition, in policyrule.Input) policyrule.Verdict {
	t.Helper()
	policy, err := policyrule.Parse(d)
	if err != nil {
		t.Fatalf("%v in %.300s", err, d.Rule)
	}
	v, err := policy.Evaluate(in)
	if err != nil {
		t.Fatalf("%v in %.300s", err, d.Rule)
	}
	return v
}
