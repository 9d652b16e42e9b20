package rbac

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

// isSet reports an attribute that has a value, or will have one.
func isSet(object cty.Value, name string) bool { return !object.GetAttr(name).IsNull() }

// The parsers below are for values that validation has passed. They read "" as the zero value.

func guidIn(value string) string {
	guid, _ := resourceid.ParseRole(value)
	return guid
}

func scopeIn(value string) resourceid.ID {
	scope, _ := resourceid.ParseScope(value)
	return scope
}

func parseScopes(values []string) []resourceid.ID {
	scopes := make([]resourceid.ID, len(values))
	for i, value := range values {
		scopes[i] = scopeIn(value)
	}
	return scopes
}

func sameGUID(a, b string) bool { return guidIn(a) == guidIn(b) }

func sameScope(a, b string) bool { return (a == "") == (b == "") && scopeIn(a).Equal(scopeIn(b)) }

func sameName(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) }

func sameText(a, b string) bool { return a == b }

// respell keeps the spelling that state has for a value, unless the value has really changed.
func respell(recorded *string, actual string, same func(a, b string) bool) {
	if !same(*recorded, actual) {
		*recorded = actual
	}
}

// planText plans a configured string, or no change if it means the same as the prior one, and reports which.
func planText(plan *protocol.Plan, name string, same func(a, b string) bool) (unchanged bool) {
	configured, known := attribute.Text(plan.Config, name)
	if known && !plan.Creating() && same(configured, attribute.TextOf(plan.Prior, name)) {
		plan.Keep(name)
		return true
	}
	plan.Set(name, plan.Config.GetAttr(name))
	return false
}

// setTexts writes the strings that have changed, so that a null does not turn into "".
func setTexts(d *schema.ResourceData, texts map[string]string) error {
	changed := attribute.Values{}
	for name, value := range texts {
		if value != "" || attribute.String(d, name) != "" {
			changed[name] = value
		}
	}
	return attribute.Set(d, changed)
}

// upTo validates free text against one of Azure's limits.
func upTo(what string, limit int) schema.SchemaValidateDiagFunc {
	return attribute.Valid(what, func(value string) (string, error) { return value, checkLength(value, limit) })
}

func checkLength(value string, limit int) error {
	if length := utf8.RuneCountInString(value); length > limit {
		return fmt.Errorf("it has %d characters; Azure's limit is %d", length, limit)
	}
	return nil
}

func parseRoleName(value string) (string, error) {
	name := strings.TrimSpace(value)
	if name == "" {
		return "", fmt.Errorf("%q is empty; expected a name such as \"Reader\"", value)
	}
	return name, checkLength(name, maxRoleName)
}

// sameSettings compares what a PUT can change, and the principal type if both have one.
func sameSettings(a, b roles.Assignment) bool {
	return a.Description == b.Description && sameCondition(a.Condition, b.Condition) &&
		(a.Condition == "" || a.ConditionVersion == b.ConditionVersion) &&
		(a.PrincipalType == "" || b.PrincipalType == "" || strings.EqualFold(a.PrincipalType, b.PrincipalType))
}

// sameCondition overlooks a heredoc's last newline, and the line ends that a Windows checkout gives it.
func sameCondition(a, b string) bool {
	plain := func(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
	return plain(a) == plain(b)
}
