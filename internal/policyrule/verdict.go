package policyrule

import (
	"cmp"
	"slices"
	"strings"
)

// judgement takes one resource through a policy: mode, applicability, the condition, and then the effect.
type judgement struct {
	*evaluator
	*Policy
	related value
}

func (j *judgement) note(result Result, at *place, note string) Result {
	j.reasons = append(j.reasons, reason{at: at, note: note})
	return result
}

// stop gives the result of an error outside any condition.
func (j *judgement) stop(at *place, err error) Result {
	j.reasons = nil
	return resultOf(j.conclude(reason{at: at}, err), "", "")
}

func resultOf(t truth, ifNo, ifYes Result) Result { return [...]Result{ifNo, ifYes, Unknown, Error}[t] }

func (j *judgement) verdict() Verdict {
	name, effectErr := j.evaluate(j.rule.effect)
	v := Verdict{Effect: cmp.Or(spelling(effects, name.Text()), name.Text())}
	if effectErr == nil && !slices.Contains(resourceManagerEffects, v.Effect) {
		effectErr = lacks("The effect is not one that is evaluated here.%s", nearest(v.Effect, resourceManagerEffects))
	}
	deleting := strings.EqualFold(j.context[requestPart.function].Get("method").Text(), "DELETE")

	switch outOfScope := j.outOfScope(j.evaluated); {
	case v.Effect == disabled:
		v.Result = j.note(NotApplicable, j.rule.effect.at, "The effect is disabled.")
	case !j.definition.isResourceManager():
		v.Result = j.stop(top.key("mode"), lacks("Only the modes All and Indexed are evaluated here. Other services evaluate the rest."))
	case outOfScope != "":
		v.Result = j.note(NotApplicable, top.key("mode"), outOfScope)
	case j.combine(j.rule.condition, true, j.applicability) == no:
		if v.Result = NotApplicable; j.evaluated.typeName == "" {
			j.note(v.Result, top, "The resource has no type, which ARM always writes. Supply it.")
		}
	case effectErr != nil:
		v.Result = j.stop(j.rule.effect.at, effectErr)
	case deleting && v.Effect != denyAction:
		j.reasons = nil
		v.Result = j.note(NotApplicable, j.rule.effect.at, "Only denyAction is evaluated for a DELETE.")
	case j.definition.isIndexed() && j.evaluated.mayBeUnindexed():
		v.Result = j.stop(top.key("mode"), lacks("The mode Indexed covers only types that have tags and a location, and the resource has "+
			"neither. If its type has them, supply its location. If not, the rule needs the mode All."))
	default:
		j.reasons = j.reasons[:0]
		v.Result, v.Denied = j.apply(v.Effect, deleting)
	}
	return v
}

func (j *judgement) apply(effect string, deleting bool) (_ Result, denied bool) {
	t := j.test(j.rule.condition)
	switch {
	case effect == auditIfNotExists || effect == deployIfNotExists:
		if t == yes {
			return j.exists(), false
		}
		return resultOf(t, NotApplicable, ""), false
	case t != yes:
		return resultOf(t, Compliant, ""), false
	case effect == manual:
		return j.manualState(), false
	case effect == appendEffect || effect == modify:
		return j.change(effect)
	}
	return NonCompliant, effect == deny || effect == denyAction && deleting
}

// detail evaluates one part of the details, which it parses only now: most of them never matter.
func (j *judgement) detail(v value) (value, error) {
	if v.IsZero() {
		return v, nil
	}
	var p parser
	return j.evaluate(p.operand(v, top))
}

func (j *judgement) manualState() Result {
	at := j.rule.details.at.key("defaultState")
	state, err := j.detail(j.rule.details.written.Get("defaultState"))
	switch strings.ReplaceAll(strings.ToLower(state.Text()), "-", "") {
	case "compliant":
		return j.note(Compliant, at, "The default state holds until someone attests to another.")
	case "noncompliant":
		return j.note(NonCompliant, at, "The default state holds until someone attests to another.")
	}
	return j.stop(at, cmp.Or(err, lacks("Under the effect manual, the state is unknown until someone attests to it.")))
}

// exists looks among the related resources for one that passes the existence condition.
func (j *judgement) exists() Result {
	d := j.rule.details
	wantedType, err := j.detail(d.written.Get(typeField))
	if err == nil && j.related.IsZero() {
		err = lacks("The rule looks for a related %s. Supply options.related: those that exist, or [] for none.", cmp.Or(wantedType.Text(), "resource"))
	}
	if err != nil {
		return j.stop(d.at.key(typeField), err)
	}
	var candidates []*resource
	for _, body := range j.related.Items() {
		r := newResource(body, wantedType.Text())
		if !r.is(wantedType.Text()) {
			continue
		}
		if named, err := j.hasWantedName(r); err != nil {
			return j.stop(d.at.key(nameField), err)
		} else if named {
			candidates = append(candidates, r)
		}
	}
	switch {
	case len(candidates) == 0:
		return j.note(NonCompliant, d.at, "No related resource has the type, and any name, that the details ask for.")
	case d.existence == nil:
		return j.note(Compliant, d.at, "A related resource exists.")
	}
	start := len(j.reasons)
	t := j.until(yes, len(candidates), func(i int) truth {
		j.subject = candidates[i]
		return j.test(d.existence)
	})
	if t > yes {
		j.reasons = j.reasons[start:]
	}
	return resultOf(t, NonCompliant, Compliant)
}

// hasWantedName compares the last segments, which is all that ARM writes of a child's name. A related resource with no
// name is taken for the one that the check would find.
func (j *judgement) hasWantedName(r *resource) (bool, error) {
	_, name := splitAlias(r.body.Get(nameField).Text())
	if name == "" {
		return true, nil
	}
	fullName, err := j.detail(j.rule.details.written.Get(nameField))
	_, wanted := splitAlias(fullName.Text())
	return wanted == "" || wanted == "?" || strings.EqualFold(wanted, name), err
}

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
