package policyrule

import (
	"slices"
	"strings"
)

// change finds whether append, or modify's add, meets a different value, which denies the request.
func (j *judgement) change(effect string) (_ Result, denied bool) {
	additions, at := j.rule.details.written, j.rule.details.at
	if effect == modify {
		onConflict, err := j.detail(additions.Get("conflictEffect"))
		if err != nil {
			return j.stop(at.key("conflictEffect"), err), false
		}
		if !isMissing(onConflict) && !strings.EqualFold(onConflict.Text(), deny) {
			return NonCompliant, false
		}
		additions, at = additions.Get("operations"), at.key("operations")
	}
	for i, addition := range additions.Items() {
		if effect == modify && !strings.EqualFold(addition.Get("operation").Text(), "add") {
			continue
		}
		r := reason{at: at.item(i), note: "The field already has another value, which denies the request."}
		if clash, err := j.clashes(addition, &r); err != nil {
			return j.stop(r.at, err), false
		} else if clash {
			j.reasons = append(j.reasons, r)
			return NonCompliant, true
		}
	}
	return NonCompliant, false
}

func (j *judgement) clashes(addition value, r *reason) (bool, error) {
	name, err := j.detail(addition.Get(fieldKey))
	if r.field = name.Text(); err != nil || strings.HasSuffix(r.field, everyMember) {
		return false, err
	}
	f := parseField(r.field)
	if f.isAlias() && f.namespace() == "" { // No resource has a value there, and Check warns of it.
		return false, nil
	}
	values, _, err := j.read(f, j.evaluated)
	if values = slices.DeleteFunc(values, isMissing); len(values) == 0 {
		return false, err
	}
	if condition, err := j.detail(addition.Get("condition")); err != nil || strings.EqualFold(condition.Scalar(), "false") {
		return false, err
	}
	r.expected, err = j.detail(addition.Get(valueKey))
	return slices.ContainsFunc(values, func(v value) bool {
		r.found = v
		t, _ := j.compare(operatorNamed("equals"), v, r.expected)
		return t != yes
	}), err
}
