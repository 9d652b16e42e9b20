package rbac

import (
	"fmt"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// The parsers below are for values that validation has passed. They read "" as the zero value.

func guidIn(value string) string {
	guid, _ := resourceid.ParseRole(value)
	return guid
}

func scopeIn(value string) resourceid.ID {
	scope, _ := resourceid.ParseScope(value)
	return scope
}

func sameName(a, b string) bool { return lifecycle.NameSpelling(a) == lifecycle.NameSpelling(b) }

func parseRoleName(value string) (string, error) {
	name := strings.TrimSpace(value)
	if name == "" {
		return "", fmt.Errorf("%q is empty; expected a name such as \"Reader\"", value)
	}
	return name, attribute.CheckLength(name, maxRoleName)
}
