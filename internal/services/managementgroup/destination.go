package managementgroup

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

// destination is where a released subscription goes: the value of on_destroy or on_remove. The zero value detaches.
type destination struct {
	keep  bool
	group resourceid.ManagementGroup
	// unknown is true in a plan only.
	unknown bool
}

func destinationIn(object cty.Value, name string) (destination, error) {
	if _, known := attribute.Text(object, name); !known {
		return destination{unknown: true}, nil
	}
	return attribute.Parsed(object, name, parseDestination)
}

func parseDestination(text string) (destination, error) {
	switch word := strings.ToLower(strings.TrimSpace(text)); {
	case word == "" || word == "detach":
		return destination{}, nil
	case word == "keep":
		return destination{keep: true}, nil
	case !strings.Contains(word, "/"):
		// A bare name is refused here alone: a misspelt "keep" would otherwise be a group.
		return destination{}, fmt.Errorf(`%q must be "detach", "keep" or a management group's full ID, such as %s`, text, resourceid.ManagementGroup(word).ID())
	}
	group, err := resourceid.ParseManagementGroup(text)
	return destination{group: group}, err
}

func (d destination) equal(other destination) bool {
	return d.keep == other.keep && d.group.Equal(other.group)
}

func destinationSchema(description string) *schema.Schema {
	return &schema.Schema{
		Type:             schema.TypeString,
		Optional:         true,
		Description:      description,
		ValidateDiagFunc: attribute.Valid("destination", parseDestination),
		DiffSuppressFunc: attribute.Same(parseDestination, destination.equal),
	}
}

// resolve returns the group that the subscription would end in, or "" when that is unknown or cannot be read.
func (d destination) resolve(ctx context.Context, tree *hierarchy.Client) resourceid.ManagementGroup {
	if d.group != "" || d.unknown {
		return d.group
	}
	group, err := tree.DefaultGroup(ctx)
	if err != nil {
		return ""
	}
	return group
}

// describe words the destination for a plan, given what resolve returned.
func (d destination) describe(resolved resourceid.ManagementGroup) string {
	switch {
	case d.unknown:
		return "a destination that is not known until apply"
	case d.group != "":
		return string(d.group)
	case resolved == "":
		return "the tenant's default group"
	}
	return fmt.Sprintf("the tenant's default group, %s", resolved)
}
