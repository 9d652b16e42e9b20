package policyrule

import (
	"cmp"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

func checksExistence(effect string) bool {
	return effect == auditIfNotExists || effect == deployIfNotExists
}

// exists looks among the related resources for one that passes the existence condition.
func (j *judgement) exists() Result {
	d := j.rule.details
	j.afterWrite = true
	wantedType, err := j.detail(d.written.Get(typeField))
	if j.related.IsZero() && j.seeksItself(wantedType.Text()) {
		j.related = policyjson.NewArray(j.evaluated.body)
	}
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
	t := j.until(yes, len(candidates), func(i int) truth {
		j.subject = candidates[i]
		return j.test(d.existence)
	})
	if t > yes { // Only what could not be decided matters then.
		j.reasons = slices.DeleteFunc(j.reasons, func(r reason) bool { return r.truth != t })
	}
	return resultOf(t, NonCompliant, Compliant)
}

// seeksItself reports whether the details name the evaluated resource, which is how a rule checks one of its own settings.
func (j *judgement) seeksItself(wantedType string) bool {
	written := j.rule.details.written
	if wantedType == "" || !j.evaluated.is(wantedType) || written.Has("resourceGroupName") {
		return false
	}
	wanted, _ := j.detail(written.Get(nameField))
	own, _ := j.evaluated.fullName()
	return own.Text() != "" && strings.EqualFold(wanted.Text(), own.Text())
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
