package policies

import (
	"fmt"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// ParseScope reads where a policy is assigned. A bare GUID is a subscription, and any other bare name a management group.
func ParseScope(text string) (resourceid.ID, error) {
	scope, err := resourceid.ParseScope(text)
	switch {
	case err != nil && !strings.Contains(text, "/"):
		return resourceid.ParseManagementGroupID(text)
	case err == nil && scope.Kind() == resourceid.KindTenant:
		return scope, fmt.Errorf("%q is the tenant, where no policy can be assigned: give the root management group's ID", text)
	}
	return scope, err
}
