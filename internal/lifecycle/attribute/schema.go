package attribute

import (
	"fmt"
	"maps"
	"time"
	"unicode/utf8"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Fields are the schemas of a resource's or a block's attributes.
type Fields = map[string]*schema.Schema

// Merged copies the others into first, and returns it.
func Merged[M ~map[string]V, V any](first M, others ...M) M {
	for _, other := range others {
		maps.Copy(first, other)
	}
	return first
}

// RequiredString is the schema of an argument that must be given. valid may be nil.
func RequiredString(description string, valid schema.SchemaValidateDiagFunc) *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Required: true, Description: description, ValidateDiagFunc: valid}
}

// OptionalString is the schema of an argument that is empty when it is left out.
func OptionalString(description string, valid schema.SchemaValidateDiagFunc) *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Optional: true, Description: description, ValidateDiagFunc: valid}
}

// DefaultedString is the schema of an argument that the provider or Azure fills in when it is left out.
func DefaultedString(description string, valid schema.SchemaValidateDiagFunc) *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Optional: true, Computed: true, Description: description, ValidateDiagFunc: valid}
}

// OptionalStrings is the schema of a list or set of strings.
func OptionalStrings(collection schema.ValueType, description string, valid schema.SchemaValidateDiagFunc) *schema.Schema {
	return &schema.Schema{Type: collection, Optional: true, Description: description, Elem: &schema.Schema{Type: schema.TypeString, ValidateDiagFunc: valid}}
}

// OptionalBlocks is the schema of a list or set of blocks.
func OptionalBlocks(collection schema.ValueType, description string, block Fields) *schema.Schema {
	return &schema.Schema{Type: collection, Optional: true, Description: description, Elem: &schema.Resource{Schema: block}}
}

// UpTo validates a string against one of Azure's limits on length.
func UpTo(what string, limit int) schema.SchemaValidateDiagFunc {
	return Valid(what, func(s string) (string, error) { return s, CheckLength(s, limit) })
}

// CheckLength counts characters, as Azure does.
func CheckLength(s string, limit int) error {
	if length := utf8.RuneCountInString(s); length > limit {
		return fmt.Errorf("it has %d characters; Azure's limit is %d", length, limit)
	}
	return nil
}

// Valid accepts the strings that parse accepts. what completes "Invalid".
func Valid[T any](what string, parse func(string) (T, error)) schema.SchemaValidateDiagFunc {
	return func(value any, path cty.Path) diag.Diagnostics {
		s, _ := value.(string)
		if _, err := parse(s); err != nil {
			return diag.Diagnostics{{Severity: diag.Error, Summary: "Invalid " + what, Detail: err.Error(), AttributePath: path}}
		}
		return nil
	}
}

// ComputedString is the schema of a read-only string.
func ComputedString(description string) *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Computed: true, Description: description}
}

// ComputedStrings is the schema of a read-only list of strings.
func ComputedStrings(description string) *schema.Schema {
	return &schema.Schema{Type: schema.TypeList, Computed: true, Elem: &schema.Schema{Type: schema.TypeString}, Description: description}
}

// ReadTimeout is a data source's timeouts block.
func ReadTimeout() *schema.ResourceTimeout {
	return &schema.ResourceTimeout{Read: new(5 * time.Minute)}
}
