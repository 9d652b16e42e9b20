package policy

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

type fields = map[string]*schema.Schema

const replaces = " A change replaces it."

// commonFields are those of all three kinds.
func commonFields() fields {
	return fields{
		"description": optionalText("Up to 512 characters."),
		"metadata": checked(optionalText("A JSON object. Removing it, or one of its keys, is an update. The keys that Azure stamps "+
			"never appear here, and `assignedBy` and `parameterScopes` are compared only if you set them."), validMetadata),
		"created_by": attribute.ComputedText("Object ID of the identity that created it."),
		"created_on": attribute.ComputedText("When it was created, in RFC 3339 form."),
		"updated_by": attribute.ComputedText("Object ID of the identity that last updated it. Empty until the first update."),
		"updated_on": attribute.ComputedText("When it was last updated, in RFC 3339 form. Empty until the first update."),
	}
}

func merged[M ~map[string]V, V any](first M, others ...M) M {
	for _, other := range others {
		maps.Copy(first, other)
	}
	return first
}

func requiredText(description string) *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Required: true, Description: description}
}

func optionalText(description string) *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Optional: true, Description: description}
}

// settledText is an argument that the plan fills in when it is left out.
func settledText(description string) *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Optional: true, Computed: true, Description: description}
}

func optionalTexts(collection schema.ValueType, description string, valid schema.SchemaValidateDiagFunc) *schema.Schema {
	return &schema.Schema{Type: collection, Optional: true, Description: description, Elem: &schema.Schema{Type: schema.TypeString, ValidateDiagFunc: valid}}
}

func optionalBlocks(collection schema.ValueType, description string, block fields) *schema.Schema {
	return &schema.Schema{Type: collection, Optional: true, Description: description, Elem: &schema.Resource{Schema: block}}
}

func checked(field *schema.Schema, valid schema.SchemaValidateDiagFunc) *schema.Schema {
	field.ValidateDiagFunc = valid
	return field
}

func validJSON(document policyjson.Document) schema.SchemaValidateDiagFunc {
	return attribute.Valid("JSON", document.Parse)
}

func validID(kinds ...policies.Kind) schema.SchemaValidateDiagFunc {
	return attribute.Valid("ID", func(text string) (resourceid.ID, error) { return policies.ParseID(text, kinds...) })
}

// validUnlessEmpty lets "" stand for an argument that is left out, as modules written for azurerm pass it.
func validUnlessEmpty[T any](what string, parse func(string) (T, error)) schema.SchemaValidateDiagFunc {
	return attribute.Valid(what, func(text string) (parsed T, err error) {
		if text == "" {
			return parsed, nil
		}
		return parse(text)
	})
}

var validPin = validUnlessEmpty("version", func(pin string) (string, error) { return pin, policyjson.CheckPin(pin) })

var validName = attribute.Valid("name", func(name string) (string, error) {
	if name == "" {
		return "", errors.New("the name is empty")
	}
	return name, nil
})

func validMetadata(value any, path cty.Path) diag.Diagnostics {
	if problems := validJSON(policyjson.Metadata)(value, path); problems != nil {
		return problems
	}
	text, _ := value.(string)
	metadata, _ := policyjson.Parse(text)
	keys := policyjson.ServerMetadataKeys(metadata)
	if len(keys) == 0 {
		return nil
	}
	return diag.Diagnostics{{
		Severity:      diag.Warning,
		Summary:       "Metadata that Azure owns is not sent",
		Detail:        fmt.Sprintf("Azure sets %s itself. Remove it from metadata, and read created_by, created_on, updated_by and updated_on instead.", strings.Join(keys, ", ")),
		AttributePath: path,
	}}
}
