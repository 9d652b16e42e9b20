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
	// afterWrite is set once the existence check begins. Azure has accepted the request by then, so no error can deny it.
	afterWrite bool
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
	name, err := j.evaluate(j.rule.effect)
	v := Verdict{Effect: cmp.Or(spelling(effects, name.Text()), name.Text())}
	if err == nil && !slices.Contains(resourceManagerEffects, v.Effect) {
		err = lacks("The effect is not one that is evaluated here.%s", nearest(v.Effect, resourceManagerEffects))
	}
	deleting := strings.EqualFold(j.context[requestPart.function].Get("method").Text(), "DELETE")

	switch v.Result = j.leftOut(v.Effect); {
	case v.Result != "":
	case err != nil:
		v.Result = j.stop(j.rule.effect.at, err)
	case deleting && v.Effect != denyAction:
		v.Result = j.note(NotApplicable, j.rule.effect.at, "Only denyAction is evaluated for a DELETE.")
	default:
		v.Result, v.Denied = j.apply(v.Effect, deleting)
	}
	v.Denied = v.Denied || v.Result == Error && !j.afterWrite
	return v
}

// leftOut gives the result for a resource that the rule does not, or may not, apply to. Otherwise it is "".
func (j *judgement) leftOut(effect string) Result {
	switch outOfScope := j.outOfScope(j.evaluated); {
	case effect == disabled:
		return j.note(NotApplicable, j.rule.effect.at, "The effect is disabled.")
	case !j.definition.isResourceManager():
		return j.stop(top.key("mode"), lacks("Only the modes All and Indexed are evaluated here. Other services evaluate the rest."))
	case outOfScope != "":
		return j.note(NotApplicable, top.key("mode"), outOfScope)
	}
	const noType = "The resource has no type, which ARM always writes. Supply it."
	applies := j.combine(j.rule.condition, true, j.applicability)
	inDoubt := applies == undecided || j.definition.isIndexed() && j.evaluated.mayBeUnindexed()
	if reasons := j.reasons; inDoubt && applies != no && checksExistence(effect) { // A false if settles it either way.
		if j.reasons = nil; j.test(j.rule.condition) == no {
			return NotApplicable
		}
		j.reasons = reasons
	}
	switch typeless := j.evaluated.typeName == ""; {
	case typeless && applies == no: // Public test cases expect no effect.
		return j.note(NotApplicable, top, noType)
	case typeless && j.testsType:
		return j.stop(top, lacks(noType))
	case applies == no || applies == undecided:
		return resultOf(applies, NotApplicable, "")
	case inDoubt:
		return j.stop(top.key("mode"), lacks("The mode Indexed covers only types that have tags and a location, and the resource has "+
			"neither. If its type has them, supply its location. If not, the rule needs the mode All."))
	}
	j.reasons = j.reasons[:0]
	return ""
}

func (j *judgement) apply(effect string, deleting bool) (_ Result, denied bool) {
	t := j.test(j.rule.condition)
	switch {
	case checksExistence(effect):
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
	if j.spend(len(v.Text())); j.exhausted() {
		return value{}, errTooMuchWork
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
