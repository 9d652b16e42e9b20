package policy

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-azure-helpers/resourcemanager/location"
	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/azure/remediations"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

const (
	referenceIDArgument   = "policy_definition_reference_id"
	discoveryModeArgument = "resource_discovery_mode"

	// Azure's documented defaults and limits.
	defaultResourceCount, maxResourceCount             = 500, 50_000
	defaultParallelDeployments, maxParallelDeployments = 10, 30
)

var parseDiscoveryMode = oneOf(remediations.StoredResults, remediations.Rescan)

// remediation is a remediation task under one type name.
type remediation struct{ attachment }

// Remediations returns the remediation task, under its own name and azurerm's.
func Remediations() map[string]protocol.Resource {
	return serveAttachment(attachment{kind: "remediation", resourceType: remediations.Type, maxName: 260, bannedInName: `%^#/\&?`},
		func(a attachment) lifecycle.Resource[remediations.Task] { return remediation{a}.build() })
}

// runFields are the arguments whose change runs the task again.
func runFields() attribute.Fields {
	number := func(of schema.ValueType, description string, valid schema.SchemaValidateFunc) *schema.Schema { //nolint:staticcheck // SDKv2's own range checks have only this form.
		return &schema.Schema{Type: of, Optional: true, Description: description, ValidateDiagFunc: validation.ToDiagFunc(valid)}
	}
	return attribute.Fields{
		assignmentArgument:  attribute.RequiredString("ID of a policy assignment at or above the scope.", validID(policies.Assignment)),
		referenceIDArgument: attribute.OptionalString("The one reference to remediate. It is required if the assignment is of a set.", nil),
		discoveryModeArgument: attribute.DefaultedString("`ExistingNonCompliant`, the default, uses the results that Azure has. "+
			"`ReEvaluateCompliance` scans first, which a management group cannot.", attribute.Valid("discovery mode", parseDiscoveryMode)),
		"location_filters":     attribute.OptionalStrings(schema.TypeList, "The regions to remediate in, in any order. Default: all.", nil),
		"resource_count":       number(schema.TypeInt, "The most resources to remediate, up to 50,000. Default: 500.", validation.IntBetween(1, maxResourceCount)),
		"parallel_deployments": number(schema.TypeInt, "How many to remediate at a time, up to 30. Default: 10.", validation.IntBetween(1, maxParallelDeployments)),
		"failure_percentage": number(schema.TypeFloat, "The share of failed deployments, as a fraction such as `0.1`, above which the run stops. Default, also for `0`: it never stops.",
			validation.FloatBetween(0, 1)),
		"triggers": {
			Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString},
			Description: "Any strings. They are not sent: changing one is how to run the task again.",
		},
	}
}

// statusFields are what a run yields.
func statusFields() attribute.Fields {
	counter := func(description string) *schema.Schema {
		return &schema.Schema{Type: schema.TypeInt, Computed: true, Description: description}
	}
	return attribute.Fields{
		"provisioning_state":     attribute.ComputedString("`Accepted`, `Evaluating`, `Running` or `Cancelling`, and then `Succeeded`, `Complete`, `Failed` or `Canceled`."),
		"created_on":             attribute.ComputedString("When the latest run started, in RFC 3339 form."),
		"total_deployments":      counter("How many deployments the run has to make."),
		"successful_deployments": counter("How many have succeeded."),
		"failed_deployments":     counter("How many have failed."),
		"purged": {
			Type: schema.TypeBool, Computed: true,
			Description: "Whether Azure no longer has the task, as happens 60 days after it ends. The other attributes then stay as they were last seen.",
		},
	}
}

func (r remediation) build() lifecycle.Resource[remediations.Task] {
	return lifecycle.Resource[remediations.Task]{
		Description: "Runs a `deployIfNotExists` or `modify` assignment, once, on the resources that already exist.\n\n## Changes\n\nA change to any argument but `wait` runs it again, " +
			"and the plan warns that it will. Changing or destroying an active task cancels it first. See [Running a landing zone](../guides/running-a-landing-zone.md).",
		Fields: attribute.Merged(runFields(), statusFields(), attribute.Fields{"wait": {
			Type: schema.TypeBool, Optional: true,
			Description: "Whether the apply that starts a run waits for its end, and fails if a deployment does. The `create` or `update` timeout bounds the wait. Default: `false`.",
		}}),
		// Azure may fill in its defaults, and azurerm stores 0 for a number that is left out.
		Spellings: lifecycle.Spellings{
			Strings: map[string]func(string) string{
				referenceIDArgument:    strings.ToLower,
				"location_filters":     location.Normalize,
				discoveryModeArgument:  orDefault(remediations.StoredResults),
				"resource_count":       orDefault("0", strconv.Itoa(defaultResourceCount)),
				"parallel_deployments": orDefault("0", strconv.Itoa(defaultParallelDeployments)),
				"failure_percentage":   orDefault("0", "1"),
				"wait":                 orDefault("false"),
			},
			Unordered: []string{"location_filters"},
		},
		OmittedInAzurerm: attribute.Map{"resource_count": cty.Zero, "parallel_deployments": cty.Zero, discoveryModeArgument: cty.StringVal(remediations.StoredResults)},

		Store:   func(client *azure.Client) *azure.Store[remediations.Task] { return remediations.For(client).Tasks },
		Expand:  r.expand,
		Flatten: r.flatten,
		ParseID: func(value string) (remediations.Task, error) {
			id, err := r.parseID(value)
			return remediations.Task{ID: id}, err
		},
		Advice: remediationAdvice,
		Want: func(plan *protocol.Plan) attribute.Map {
			if attribute.IsSet(plan.Config, discoveryModeArgument) {
				return nil
			}
			return attribute.Map{discoveryModeArgument: cty.StringVal(remediations.StoredResults)}
		},
		Plan:   r.plan,
		Create: r.create, Read: r.read, Update: r.update, Delete: r.delete,
	}
}

func (r remediation) expand(values cty.Value) remediations.Task {
	// These have passed validation or came from Azure, or are not known yet.
	mode, _ := attribute.Parsed(values, discoveryModeArgument, parseDiscoveryMode)
	createdOn, _ := time.Parse(time.RFC3339, attribute.StringOf(values, "created_on"))
	return remediations.Task{
		ID:                  r.idOf(values),
		AssignmentID:        sentID(attribute.StringOf(values, assignmentArgument)),
		ReferenceID:         attribute.StringOf(values, referenceIDArgument),
		DiscoveryMode:       mode,
		Locations:           attribute.Each(attribute.Strings(values, "location_filters"), location.Normalize),
		ResourceCount:       int64(attribute.NumberOf(values, "resource_count")),
		ParallelDeployments: int64(attribute.NumberOf(values, "parallel_deployments")),
		FailureThreshold:    attribute.NumberOf(values, "failure_percentage"),
		CreatedOn:           createdOn,
	}
}

func (r remediation) flatten(task remediations.Task, _ cty.Value) attribute.Map {
	return attribute.Merged(r.attachment.flatten(task.ID, task.AssignmentID), attribute.Map{
		referenceIDArgument:    attribute.StringValue(task.ReferenceID),
		discoveryModeArgument:  cty.StringVal(cmp.Or(task.DiscoveryMode, remediations.StoredResults)),
		"location_filters":     attribute.ListValue(task.Locations, cty.StringVal),
		"resource_count":       attribute.NumberValue(float64(task.ResourceCount)),
		"parallel_deployments": attribute.NumberValue(float64(task.ParallelDeployments)),
		"failure_percentage":   attribute.NumberValue(task.FailureThreshold),

		"provisioning_state":     cty.StringVal(task.State),
		"created_on":             cty.StringVal(formatInstant(task.CreatedOn)),
		"total_deployments":      cty.NumberIntVal(task.Total),
		"successful_deployments": cty.NumberIntVal(task.Successful),
		"failed_deployments":     cty.NumberIntVal(task.Failed),
		"purged":                 cty.False,
	})
}

func remediationAdvice(ctx context.Context, client *azure.Client, task remediations.Task, err error) []string {
	switch {
	case azure.HasCode(err, "InvalidCreateRemediationRequest"):
		if valid, _ := policies.For(client).AssignedReferenceIDs(ctx, task.AssignmentID); !containsFold(valid, task.ReferenceID) {
			return []string{describeReferenceIDs(valid)}
		}
	case azure.IsForbidden(err):
		return []string{"The signed-in identity needs " + remediations.Type + "/* at the scope, as Resource Policy Contributor has."}
	}
	return nil
}
