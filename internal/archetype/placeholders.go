package archetype

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	placeholderRegion = "uksouth" // What some shipped ALZ assignments have in its place.
	scopePlaceholder  = "${current_scope_resource_id}"
	zeroGUID          = "00000000-0000-0000-0000-000000000000"
)

var (
	// placeholderGroups stand for "whichever group holds it" in ALZ files.
	placeholderGroups  = []string{"placeholder", "contoso"}
	unrenderedVariable = regexp.MustCompile(`\$\{\w+\}`)
	lateValue          = regexp.MustCompile(`\{\{late:[a-z0-9_]+\}\}`)
)

// IsLate reports whether a string holds a marker such as {{late:workspace_id}}. A marker stands for a value that is
// unknown until apply: it passes every check here, and the deploying module replaces it.
func IsLate(s string) bool { return lateValue.MatchString(s) }

// IsPlaceholder reports whether a string is one of the stand-ins that the libraries ship in place of a tenant's values.
func IsPlaceholder(s string) bool { return holdsPlaceholder(`"` + s + `"`) }

func holdsPlaceholder(json string) bool {
	json = fold(json)
	return slices.ContainsFunc([]string{
		"/subscriptions/" + zeroGUID, `"` + zeroGUID + `"`, "replace_me", `"placeholder"`, `/placeholder"`, "/placeholder/", "/placeholder-",
		`"defaultstring`, // As in defaultString3.
	}, func(marker string) bool { return strings.Contains(json, marker) })
}

func isPlaceholderGroup(scope string) bool {
	name, err := resourceid.ParseManagementGroup(scope)
	return err == nil && slices.Contains(placeholderGroups, fold(string(name)))
}

// unresolved names the parameters of an assignment that still hold a placeholder, and "not_scopes" or "identity"
// if they do.
func (r *resolver) unresolved(d *draft, to target) []string {
	var names []string
	for _, p := range d.parameters {
		// A file also leaves a parameter empty for a default value to fill. Enforced, SLZ's empty list of regions denies them all.
		unfilled := (p.json == "[]" || p.json == `""`) && p.at.Source == d.provenance.File && r.routed[routedParameter{fold(d.Name), fold(p.name)}]
		if p.placeholder || unfilled {
			names = append(names, p.name)
		}
	}
	slices.Sort(names)
	if len(names) > 0 && to.set != nil {
		key := passedOnKey{to.set, d.Parameters}
		if _, ok := r.passedOn[key]; !ok {
			r.passedOn[key] = parametersPassedOn(names, d.parameters, to.set)
		}
		names = slices.Clone(r.passedOn[key])
	}
	if slices.ContainsFunc(d.NotScopes, IsPlaceholder) {
		names = append(names, "not_scopes")
	}
	if len(d.Identity) > 0 && slices.ContainsFunc(d.Identity[0].IDs, IsPlaceholder) {
		names = append(names, "identity")
	}
	return names
}

type passedOnKey struct {
	set        *policySet
	parameters string
}

// parametersPassedOn keeps the parameters whose values the set passes to one of its definitions. Deploy-Private-DNS-Zones, for one,
// ignores its sixty-odd zone IDs once it is given a subscription. When in doubt, all are kept.
func parametersPassedOn(names []string, given map[string]parameter, set *policySet) []string {
	read := map[string]bool{}
	lookup := func(name string) (policyjson.Value, error) {
		read[fold(name)] = true
		if p, ok := given[fold(name)]; ok {
			return p.value, nil
		}
		if value := set.declarations.Get(name, "defaultValue"); !value.IsZero() {
			return value, nil
		}
		return policyjson.Value{}, fmt.Errorf("the parameter %q has no value", name)
	}
	for _, ref := range set.references {
		if _, err := policyrule.Expand(ref.parameters, lookup); err != nil {
			return names
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !read[fold(name)] })
}
