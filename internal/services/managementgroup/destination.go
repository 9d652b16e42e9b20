package managementgroup

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// destination is where a released subscription goes: the value of on_destroy or on_remove. The zero value detaches.
type destination struct {
	keep  bool
	group resourceid.ManagementGroup
	// unknown is true in a plan only.
	unknown bool
}

// destinationIn reads an argument that has passed validation.
func destinationIn(values cty.Value, name string) destination {
	value, known := attribute.KnownString(values, name)
	parsed, _ := parseDestination(value)
	parsed.unknown = !known
	return parsed
}

func parseDestination(value string) (destination, error) {
	switch word := strings.ToLower(strings.TrimSpace(value)); {
	case word == "" || word == "detach":
		return destination{}, nil
	case word == "keep":
		return destination{keep: true}, nil
	case !strings.Contains(word, "/"):
		// A bare name is refused here alone: a misspelt "keep" would otherwise be a group.
		return destination{}, fmt.Errorf(`%q must be "detach", "keep" or a management group's full ID, such as %s`, value, resourceid.ManagementGroup(word).ID())
	}
	group, err := resourceid.ParseManagementGroup(value)
	return destination{group: group}, err
}

var validDestination = attribute.Valid("destination", parseDestination)

var destinationSpelling = lifecycle.ParsedSpelling(parseDestination, func(d destination) string {
	if d.keep {
		return "/keep"
	}
	return d.group.Key()
})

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
