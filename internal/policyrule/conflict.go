package policyrule

import (
	"cmp"
	"slices"
	"strings"
)

// change finds whether append or modify denies the request: a change fails to evaluate, or adds to a field that has
// another value.
func (j *judgement) change(effect string) (_ Result, denied bool) {
	changes, at, conflictDenies := j.rule.details.written, j.rule.details.at, true
	if effect == modify {
		onConflict, err := j.detail(changes.Get(conflictEffectKey))
		name := spelling(detailWords[conflictEffectKey], cmp.Or(onConflict.Text(), deny))
		if err == nil && name == "" {
			err = lacks("The conflictEffect is not audit, deny or disabled.")
		}
		if err != nil {
			return j.stop(at.key(conflictEffectKey), err), false
		}
		changes, at, conflictDenies = changes.Get(operationsKey), at.key(operationsKey), name == deny
	}
	for i, change := range changes.Items() {
		mayClash := conflictDenies && (effect == appendEffect || strings.EqualFold(change.Get("operation").Text(), "add"))
		r := reason{at: at.item(i), note: "The field already has another value, which denies the request."}
		if clash, err := j.tryChange(change, mayClash, &r); err != nil {
			return j.stop(r.at, err), false
		} else if clash {
			j.reasons = append(j.reasons, r)
			return NonCompliant, true
		}
	}
	return NonCompliant, false
}

// tryChange asks for nothing that is lacking, unless that decides whether the change denies the request.
func (j *judgement) tryChange(change value, mayClash bool, r *reason) (clash bool, err error) {
	condition, conditionErr := j.detail(change.Get("condition"))
	if conditionErr != nil && !isLack(conditionErr) || strings.EqualFold(condition.Scalar(), "false") {
		return false, conditionErr
	}
	if r.expected, err = j.detail(change.Get(valueKey)); err != nil && !isLack(err) {
		return false, cmp.Or(conditionErr, err)
	}
	if !mayClash {
		return false, nil
	}
	switch held, readErr := j.valuesHeld(change, r); {
	case len(held) == 0:
		return false, readErr
	case err != nil:
		return false, err
	case slices.ContainsFunc(held, func(v value) bool {
		r.found = v
		t, _ := j.compare(operatorNamed("equals"), v, r.expected)
		return t != yes
	}):
		return true, conditionErr
	}
	return false, nil
}

// valuesHeld returns what the resource already has where a change would write. A new member of an array meets nothing.
func (j *judgement) valuesHeld(change value, r *reason) ([]value, error) {
	name, err := j.detail(change.Get(fieldKey))
	if r.field = name.Text(); err != nil || strings.HasSuffix(r.field, everyMember) {
		return nil, err
	}
	f := parseField(r.field)
	if f.isAlias() && f.namespace() == "" { // No resource has a value there, and Check warns of it.
		return nil, nil
	}
	values, _, err := j.read(f, j.evaluated)
	return slices.DeleteFunc(values, isMissing), err
}
