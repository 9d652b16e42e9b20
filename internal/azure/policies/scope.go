package policies

import (
	"fmt"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// ParseScope reads where a policy is assigned. A bare GUID is a subscription, and any other bare name a management group.
func ParseScope(value string) (resourceid.ID, error) {
	scope, err := resourceid.ParseScope(value)
	switch {
	case err != nil && !strings.Contains(value, "/"):
		return resourceid.ParseManagementGroupID(value)
	case err == nil && scope.Kind() == resourceid.KindTenant:
		return scope, fmt.Errorf("%q is the tenant, where no policy can be assigned: give the root management group's ID", value)
	}
	return scope, err
}
