package arm

import (
	"net/http"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

// The number of segments in the ID of a resource group, and of a resource that is directly in one.
const (
	resourceGroupSegments = 4
	resourceSegments      = 8
)

// Tracked returns the resource group that holds the scope, and then the top-level resource, as far as it has them.
// Resource Manager knows of those itself, and leaves child resources to their services.
func (s Scope) Tracked() (tracked []Scope) {
	segments := strings.Split(s.Text[1:], "/")
	if s.Subscription == "" || len(segments) < resourceGroupSegments || Fold(segments[2]) != "resourcegroups" {
		return nil
	}
	for _, length := range []int{resourceGroupSegments, resourceSegments} {
		if len(segments) >= length {
			tracked = append(tracked, ParseScope(strings.Join(segments[:length], "/")))
		}
	}
	return tracked
}

// missingResource refuses a request in a resource group or resource that does not exist.
func (t *Tenant) missingResource(at Scope) *Reply {
	for _, tracked := range at.Tracked() {
		if t.Resources != nil && !t.Resources[tracked.Key] {
			return resourceNotFound(tracked)
		}
	}
	for _, gone := range lists.SortedValues(t.Removed) {
		if gone.Contains(at) {
			return resourceNotFound(gone)
		}
	}
	return nil
}

func resourceNotFound(missing Scope) *Reply {
	if strings.Contains(missing.Key, "/providers/") {
		return Refuse(http.StatusNotFound, "ResourceNotFound", "The Resource '%s' was not found.", missing.Text)
	}
	return Refuse(http.StatusNotFound, "ResourceGroupNotFound", "Resource group '%s' could not be found.", LastSegment(missing.Text))
}
