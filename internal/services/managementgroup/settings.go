package managementgroup

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	defaultGroupAttribute  = "default_management_group_id"
	authorizationAttribute = "require_authorization_for_group_creation"
)

func settingsResource(lifecycle.Name) lifecycle.Resource[hierarchy.Settings] {
	return lifecycle.Resource[hierarchy.Settings]{
		Description: "Sets the tenant's default management group, and who may create groups. A tenant has one of these. Destroying it restores Azure's defaults.",
		Fields: attribute.Fields{
			defaultGroupAttribute: attribute.DefaultedString("The group, by name or ID, that receives new and detached subscriptions. Default: the tenant root group.", validGroup),
			authorizationAttribute: {
				Type: schema.TypeBool, Optional: true, Computed: true,
				Description: "If `true`, creating a group takes `Microsoft.Management/managementGroups/write` at the tenant root group. Default: `false`, which lets anyone in the tenant create one.",
			},
		},
		Spellings:              lifecycle.Spellings{Strings: map[string]func(string) string{defaultGroupAttribute: groupSpelling}},
		KeptThroughReplacement: true,

		Store:  func(client *azure.Client) *azure.Store[hierarchy.Settings] { return hierarchy.For(client).Settings },
		Expand: expandSettings,
		Flatten: func(s hierarchy.Settings, _ cty.Value) attribute.Map {
			return attribute.Map{
				"id":                   cty.StringVal(s.ID().String()),
				defaultGroupAttribute:  cty.StringVal(s.DefaultGroup.ID().String()),
				authorizationAttribute: cty.BoolVal(s.RequireAuthorization),
			}
		},
		ParseID: parseSettingsID,
		Import:  importSettings,
		Advice:  settingsAdvice,
		Want:    wantSettings,
		Plan:    planSettings,
		Create:  createSettings,
		List: &lifecycle.List[hierarchy.Settings]{
			Description: "Lists the tenant's hierarchy settings, if `scope` is the root group and they differ from Azure's defaults.",
			Find:        hierarchy.FindSettings,
			DisplayName: func(s hierarchy.Settings) string { return "Default group " + string(s.DefaultGroup) },
		},
	}
}

func expandSettings(values cty.Value) hierarchy.Settings {
	// Both have been validated, or are not known yet.
	s, _ := attribute.Parsed(values, "id", parseSettingsID)
	s.DefaultGroup, _ = attribute.Parsed(values, defaultGroupAttribute, resourceid.ParseManagementGroup)
	s.RequireAuthorization = values.GetAttr(authorizationAttribute).RawEquals(cty.True)
	return s
}

// parseSettingsID also takes the root group by itself.
func parseSettingsID(value string) (hierarchy.Settings, error) {
	group := value
	if id, err := resourceid.Parse(value); err == nil && id.HasType("Microsoft.Management/managementGroups/settings") && strings.EqualFold(id.Name(), "default") {
		group = id.Parent().String()
	}
	root, _ := resourceid.ParseManagementGroup(group)
	tenant, err := resourceid.ParseGUID(string(root))
	if err != nil {
		return hierarchy.Settings{}, fmt.Errorf("%q does not name the hierarchy settings: expected the tenant ID, or /providers/Microsoft.Management/managementGroups/{tenant ID}/settings/default", value)
	}
	return hierarchy.Settings{Root: resourceid.ManagementGroup(tenant)}, nil
}

// importSettings refuses any other GUID, since settings that Azure does not find read as the defaults.
func importSettings(ctx context.Context, client *azure.Client, at hierarchy.Settings) (hierarchy.Settings, error) {
	tree := hierarchy.For(client)
	if root, err := tree.Root(ctx); err == nil && !root.Equal(at.Root) {
		return at, fmt.Errorf("only the tenant root group has hierarchy settings: expected the signed-in tenant's ID, %s", root)
	}
	return tree.Settings.Read(ctx, at)
}

// wantSettings plans Azure's default for an argument that is left out, so that drift in it shows.
func wantSettings(plan *protocol.Plan) attribute.Map {
	wanted := attribute.Map{}
	if !attribute.IsSet(plan.Config, authorizationAttribute) {
		wanted[authorizationAttribute] = cty.False
	}
	if !attribute.IsSet(plan.Config, defaultGroupAttribute) && !plan.Creating() {
		wanted[defaultGroupAttribute] = cty.StringVal(expandSettings(plan.Prior).Root.ID().String())
	}
	return wanted
}

func planSettings(ctx context.Context, c *lifecycle.Change[hierarchy.Settings]) {
	before := c.Before()
	changesGroup := c.Changes(defaultGroupAttribute)
	if c.Creating() {
		changesGroup = attribute.IsSet(c.Config, defaultGroupAttribute)
	} else if c.Destroying() {
		changesGroup = !before.DefaultGroup.Equal(before.Root)
	}
	if changesGroup {
		meetDefaultGroupChange(c.Plan, "")
	}
	if !c.Destroying() {
		return
	}
	c.Guard(before, "")
	if before.DefaultGroup.Equal(before.Root) && !before.RequireAuthorization {
		return
	}
	c.CheckAfterOthers(ctx, func(context.Context) (doubt bool) {
		doubt = !slices.ContainsFunc(lifecycle.Planned[hierarchy.Settings](c.Client, c.Store.KeysOf(before)[0]),
			func(e lifecycle.Entry[hierarchy.Settings]) bool { return e.Action == lifecycle.Gains })
		if doubt {
			warnOfDefaults(c.Plan, before)
		}
		return doubt
	})
}

func warnOfDefaults(plan *protocol.Plan, before hierarchy.Settings) {
	group, creation := "The default group stays the tenant root group.", "Anyone in the tenant may still create management groups."
	if !before.DefaultGroup.Equal(before.Root) {
		group = fmt.Sprintf("New and detached subscriptions will go to the tenant root group, not to %s.", before.DefaultGroup)
	}
	if before.RequireAuthorization {
		creation = "Anyone in the tenant will be able to create management groups again."
	}
	plan.Warn("Destroying the hierarchy settings restores Azure's defaults", report.Paragraphs(
		report.Bullets(group, creation), "To leave them as they are, use a removed block with destroy = false, or terraform state rm."))
}

// detachedFrom names a group from which a plan detaches subscriptions. It is empty for the change of the default group.
type detachedFrom string

// meetDefaultGroupChange warns of a plan that has both, since Terraform runs them in either order.
func meetDefaultGroupChange(plan *protocol.Plan, group detachedFrom) {
	if group, met := lifecycle.Meet(plan, group, ""); met && !plan.Applying {
		plan.Warn(fmt.Sprintf("Subscriptions that leave %s may go to the old or the new default group", group),
			"This plan also changes the tenant's default group, and Terraform may run either first. To choose, give on_destroy or on_remove a group's ID, or change the default group in an apply of its own.")
	}
}

func createSettings(ctx context.Context, op *lifecycle.Operation[hierarchy.Settings]) {
	want := expandSettings(op.Planned)
	root, err := hierarchy.For(op.Client).Root(ctx)
	if op.Fail(ctx, "create", want, err); err == nil {
		want.Root, want.DefaultGroup = root, cmp.Or(want.DefaultGroup, root)
		op.Create(ctx, want)
	}
}

func settingsAdvice(_ context.Context, _ *azure.Client, want hierarchy.Settings, err error) []string {
	switch {
	case azure.IsForbidden(err):
		return []string{"The signed-in identity needs Microsoft.Management/managementGroups/settings/read and /write at the tenant root group, as Hierarchy Settings Administrator has."}
	case azure.IsNotFound(err), azure.Status(err) == http.StatusBadRequest:
		return []string{fmt.Sprintf("Check that management group %s exists. Give its name, not its display name.", want.DefaultGroup)}
	}
	return nil
}
