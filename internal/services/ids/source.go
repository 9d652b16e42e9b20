package ids

import (
	"context"
	"errors"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// source is an ID data source. It parses resource_id when that is given, and otherwise builds an ID.
type source struct {
	description string
	schema      map[string]*schema.Schema // Its arguments, and any attribute that is not one of the textParts.
	parts       []string                  // The textParts that it returns.
	build       func(input) (resourceid.ID, error)
}

func (s source) resource() *schema.Resource {
	for _, name := range s.parts {
		if argument, ok := s.schema[name]; ok {
			argument.Computed = true
		} else {
			s.schema[name] = &schema.Schema{Type: schema.TypeString, Computed: true, Description: textParts[name].description}
		}
	}
	return &schema.Resource{Description: s.description, Schema: s.schema, ReadContext: s.read}
}

func (s source) read(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	client, _ := meta.(*azure.Client)
	id, err := s.resolve(input{d, client})
	if err != nil {
		problem := diag.Diagnostic{Severity: diag.Error, Summary: "Cannot work out the ID", Detail: err.Error()}
		if argument, ok := errors.AsType[argumentError](err); ok {
			problem.Summary, problem.AttributePath = "Invalid "+argument.name, cty.GetAttrPath(argument.name)
		}
		return diag.Diagnostics{problem}
	}
	d.SetId(id.String())
	return diag.FromErr(attribute.Set(d, s.flatten(id)))
}

func (s source) resolve(in input) (resourceid.ID, error) {
	if in.text("resource_id") == "" {
		return s.build(in)
	}
	id, err := resourceid.Parse(in.text("resource_id"))
	if err == nil && in.text("expected_type") != "" {
		err = checkType(id, in.text("expected_type"))
	}
	return id, blame("resource_id", err)
}

func checkType(id resourceid.ID, fullType string) error {
	expected, err := resourceid.ParseType(fullType)
	if err != nil {
		return err
	}
	return id.CheckType(expected)
}

func (s source) flatten(id resourceid.ID) attribute.Values {
	values := attribute.Values{}
	for _, name := range s.parts {
		if value := textParts[name].value(id); value != "" { // What is never set is null.
			values[name] = value
		}
	}
	if _, ok := s.schema["segments"]; ok {
		var segments []map[string]any
		for _, segment := range id.Segments() {
			segments = append(segments, map[string]any{"type": segment.Type, "name": segment.Name})
		}
		values["segments"], values["parent_resources"] = segments, parentResources(id)
	}
	return values
}

// input is a data source's configuration. Validation has refused empty strings, so "" means that an argument is omitted.
type input struct {
	data   *schema.ResourceData
	client *azure.Client
}

func (in input) text(name string) string { return attribute.String(in.data, name) }

// subscription is subscription_id, or else the provider block's. It never asks the Azure CLI, which would need a sign-in.
func (in input) subscription() (resourceid.ID, error) {
	if given := in.text("subscription_id"); given != "" {
		id, err := resourceid.ParseSubscriptionID(given)
		return id, blame("subscription_id", err)
	}
	if configured := in.client.ConfiguredSubscription(); configured != "" {
		return configured.ID(), nil
	}
	return resourceid.ID{}, errors.New("subscription_id is omitted, and the provider has no subscription that is known " +
		"while planning: set subscription_id here, or in the provider block, or set ARM_SUBSCRIPTION_ID")
}

// argumentError lays an error at one argument's door.
type argumentError struct {
	error
	name string
}

func blame(name string, err error) error {
	if err == nil {
		return nil
	}
	return argumentError{err, name}
}
