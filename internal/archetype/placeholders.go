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
func (r *resolver) unresolved(d *draft) []string {
	var names []string
	for _, p := range d.parameters {
		if p.placeholder || r.waitsForDefault(d, p) {
			names = append(names, p.name)
		}
	}
	slices.Sort(names)
	if set := d.target.set; len(names) > 0 && set != nil {
		key := setValues{set, d.Parameters}
		if _, ok := r.read[key]; !ok {
			r.read[key] = parametersRead(set, d.parameters)
		}
		names = slices.DeleteFunc(names, func(name string) bool { return r.read[key] != nil && !r.read[key][fold(name)] })
	}
	if slices.ContainsFunc(d.NotScopes, IsPlaceholder) {
		names = append(names, "not_scopes")
	}
	if len(d.Identity) > 0 && slices.ContainsFunc(d.Identity[0].IDs, IsPlaceholder) {
		names = append(names, "identity")
	}
	return names
}

// waitsForDefault reports a parameter that its file leaves empty for a default value to fill. Enforced, SLZ's empty list
// of regions denies them all. Where empty is the definition's own default, as for AMBA's optional values, it is a choice.
func (r *resolver) waitsForDefault(d *draft, p parameter) bool {
	if p.json != "[]" && p.json != `""` || p.at != d.file.at || r.routed[fold(d.Name)][p.key] == nil {
		return false
	}
	return d.target.policy == nil || d.target.policy.declarations.Get(p.name, "defaultValue").String() != p.json
}

type setValues struct {
	set        *policySet
	parameters string
}

// parametersRead returns the lower-case names of the parameters whose values a set passes to its definitions, or nil if
// that cannot be told. Deploy-Private-DNS-Zones, for one, ignores its sixty-odd zone IDs once it is given a subscription.
func parametersRead(set *policySet, given map[string]parameter) map[string]bool {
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
			return nil
		}
	}
	return read
}
