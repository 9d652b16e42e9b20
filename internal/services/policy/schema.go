package policy

import (
	"errors"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const replaces = " A change replaces it."

// commonFields are those of all three kinds.
func commonFields() attribute.Fields {
	return attribute.Fields{
		"description": attribute.OptionalString("Up to 512 characters.", nil),
		"metadata": attribute.OptionalString("A JSON object. Removing it, or one of its keys, is an update. The keys that Azure adds, such as `createdOn`, "+
			"never appear here, and `assignedBy` and `parameterScopes` are compared only if you set them.", validJSON(policyjson.Metadata)),
		"created_by": attribute.ComputedString("Object ID of the identity that created it."),
		"created_on": attribute.ComputedString("When it was created, in RFC 3339 form."),
		"updated_by": attribute.ComputedString("Object ID of the identity that last updated it. Empty until the first update."),
		"updated_on": attribute.ComputedString("When it was last updated, in RFC 3339 form. Empty until the first update."),
	}
}

func validJSON(document policyjson.Document) schema.SchemaValidateDiagFunc {
	return attribute.Valid("JSON", document.Parse)
}

func validID(kinds ...policies.Kind) schema.SchemaValidateDiagFunc {
	return attribute.Valid("ID", func(value string) (resourceid.ID, error) { return policies.ParseID(value, kinds...) })
}

// validUnlessEmpty lets "" stand for an argument that is left out, as modules written for azurerm pass it.
func validUnlessEmpty[T any](what string, parse func(string) (T, error)) schema.SchemaValidateDiagFunc {
	return attribute.Valid(what, func(value string) (parsed T, err error) {
		if value == "" {
			return parsed, nil
		}
		return parse(value)
	})
}

var validVersion = validUnlessEmpty("version", func(version string) (string, error) { return version, policyjson.CheckVersion(version) })

var validName = attribute.Valid("name", func(name string) (string, error) {
	if name == "" {
		return "", errors.New("the name is empty")
	}
	return name, nil
})
