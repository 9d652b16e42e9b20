package rbac

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/google/uuid"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
)

// definitionResource serves one of the two type names, which differ in their ID and schema version.
type definitionResource struct{ typeName string }

const definitionAliasVersion = 1

func (r definitionResource) resource() protocol.Resource {
	resource := protocol.Resource{
		Resource: &schema.Resource{
			Description:   definitionDescription,
			Schema:        definitionSchema(),
			Timeouts:      attribute.Timeouts(30 * time.Minute),
			CreateContext: protocol.Operation(r.create),
			ReadContext:   protocol.Operation(readDefinition),
			UpdateContext: protocol.Operation(r.update),
			DeleteContext: protocol.Operation(deleteDefinition),
			Importer:      protocol.Importer(r.importState),
		},
		Convert: r.convert,
		Plan:    r.plan,
	}
	if r.typeName == definitionAlias {
		resource.SchemaVersion = definitionAliasVersion
	} else {
		resource.MovesFrom = map[string]int64{definitionAlias: definitionAliasVersion}
	}
	return resource
}

func (r definitionResource) create(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	s, scope := serviceOf(client), attribute.TextOf(d.GetRawPlan(), "scope")
	want := customRole{definitionOf(d.GetRawPlan()), scopeIn(scope)}

	var err error
	kept, replacing := s.takeKeptRole(want.Definition)
	if replacing {
		want.GUID = kept.GUID
		err = s.rewriteRole(ctx, kept, want)
	} else if err = s.checkGUIDIsFree(ctx, want); errors.Is(err, errRoleExists) {
		return report.AlreadyExists("role", r.typeName, r.id(scope, want.GUID))
	} else if err == nil {
		want.GUID = cmp.Or(want.GUID, uuid.NewString())
		err = s.writeRole(ctx, want)
	}

	var diags diag.Diagnostics
	if err == nil || replacing || azure.InDoubt(err) && !azure.HasCode(err, nameTakenCode) {
		diags = report.Failure("record role", want.quoted(), r.saveIdentity(d, scope, want.GUID))
	}
	if err != nil {
		return append(diags, r.refusal(ctx, s, "create role", want, err)...)
	}
	return append(diags, report.Unconfirmed("role "+want.quoted(), s.awaitContent(ctx, want))...)
}

func recordedRole(d *schema.ResourceData) customRole {
	return customRole{definitionOf(d.GetRawState()), scopeIn(attribute.TextOf(d.GetRawState(), "scope"))}
}

func readDefinition(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	s, recorded := serviceOf(client), recordedRole(d)
	asRecorded := func(role roles.Definition) bool { return recorded.Name == "" || sameContent(role, recorded.Definition) }
	if listed, ok := s.roles.ListedDefinition(ctx, recorded.home(), recorded.GUID); ok && sameContent(listed, recorded.Definition) {
		return nil
	}
	actual, err := s.readRole(ctx, recorded, asRecorded)
	switch {
	case errors.Is(err, errGone):
		d.SetId("")
		return nil
	case err != nil:
		return report.Failure("read role", d.Id(), err)
	case !actual.IsCustom():
		return report.Failure("manage role", strconv.Quote(actual.Name), errors.New("it is built in"), "Use the azscope_role_definition data source to read it.")
	}
	return report.Failure("record role", d.Id(), saveContent(d, recorded.Definition, actual))
}

func (r definitionResource) update(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	s, recorded, scope := serviceOf(client), recordedRole(d), attribute.TextOf(d.GetRawPlan(), "scope")
	want := customRole{definitionOf(d.GetRawPlan()), scopeIn(scope)}

	var diags diag.Diagnostics
	if !sameContent(want.Definition, recorded.Definition) {
		if err := s.rewriteRole(ctx, recorded, want); err != nil {
			d.Partial(true)
			return r.refusal(ctx, s, "update role", want, err)
		}
		diags = report.Unconfirmed("role "+want.quoted(), s.awaitContent(ctx, want))
	}
	if !want.scope.Equal(recorded.scope) {
		diags = append(diags, report.Failure("record role", want.quoted(), r.saveIdentity(d, scope, want.GUID))...)
	}
	return diags
}

func deleteDefinition(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	s, recorded := serviceOf(client), recordedRole(d)
	if note, replacing := protocol.Replacement(ctx); replacing && (note == recorded.GUID || note == nameNote(recorded.Name)) {
		s.keepRole(recorded)
		return nil
	}
	err := s.deleteRole(ctx, recorded)
	if azure.HasCode(err, stillAssignedCode) {
		return report.Failure("delete role", recorded.quoted(), err, listHolders(s.holdersOf(ctx, recorded)), stillAssignedAdvice)
	}
	return report.Failure("delete role", recorded.quoted(), err, roleAdvice(err))
}

func (r definitionResource) importState(_ context.Context, d *schema.ResourceData, _ *azure.Client) error {
	scope, guid, err := parseDefinitionID(d.Id())
	if err != nil {
		return err
	}
	return r.saveIdentity(d, scope, guid)
}

// refusal explains why a role could not be written.
func (r definitionResource) refusal(ctx context.Context, s *service, action string, want customRole, err error) diag.Diagnostics {
	if !azure.HasCode(err, nameTakenCode) {
		return report.Failure(action, want.quoted(), err, roleAdvice(err))
	}
	advice := "A role's name is unique in the whole tenant, even where the other role cannot be seen. Under create_before_destroy, a replacement needs a new name."
	other, findErr := s.roles.Named(ctx, want.home(), want.Name)
	if findErr != nil || !other.IsCustom() {
		return report.Failure(action, want.quoted(), err, advice)
	}
	return report.Failure(action, want.quoted(), err, advice, "To manage the existing role here, import it, using this resource's own address:",
		report.ImportBlock(r.typeName, r.id(want.scope.String(), other.GUID)))
}

func roleAdvice(err error) string {
	switch {
	case azure.HasCode(err, scopeInUseCode):
		return "Remove the role's assignments under that scope in one apply, and the scope in the next."
	case azure.IsForbidden(err):
		return "The caller needs Microsoft.Authorization/roleDefinitions/write on every assignable scope, old and new."
	case azure.HasCode(err, "ReadOnlyDisabledSubscription"):
		return "A disabled subscription among the assignable scopes blocks every change to the role."
	}
	return ""
}
