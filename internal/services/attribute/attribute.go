// Package attribute validates, compares, reads and writes Terraform attributes in the ways that all services share.
package attribute

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Valid accepts the strings that parse accepts. what completes "Invalid".
func Valid[T any](what string, parse func(string) (T, error)) schema.SchemaValidateDiagFunc {
	return func(value any, path cty.Path) diag.Diagnostics {
		text, _ := value.(string)
		if _, err := parse(text); err != nil {
			return diag.Diagnostics{{Severity: diag.Error, Summary: "Invalid " + what, Detail: err.Error(), AttributePath: path}}
		}
		return nil
	}
}

// Same treats two spellings as no change when both parse and equal says so.
func Same[T any](parse func(string) (T, error), equal func(a, b T) bool) schema.SchemaDiffSuppressFunc {
	return func(_, before, after string, _ *schema.ResourceData) bool {
		a, errA := parse(before)
		b, errB := parse(after)
		return errA == nil && errB == nil && equal(a, b)
	}
}

// ManagementGroup completes the schema of a string that holds a management group's name or ID.
func ManagementGroup(s *schema.Schema) *schema.Schema {
	s.Type = schema.TypeString
	s.ValidateDiagFunc = Valid("management group", resourceid.ParseManagementGroup)
	s.DiffSuppressFunc = Same(resourceid.ParseManagementGroup, resourceid.ManagementGroup.Equal)
	return s
}

// Subscription completes the schema of a string that holds a subscription's GUID or ID.
func Subscription(s *schema.Schema) *schema.Schema {
	s.Type = schema.TypeString
	s.ValidateDiagFunc = Valid("subscription", resourceid.ParseSubscription)
	s.DiffSuppressFunc = Same(resourceid.ParseSubscription, func(a, b resourceid.Subscription) bool { return a == b })
	return s
}

// ComputedText is the schema of a read-only string.
func ComputedText(description string) *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Computed: true, Description: description}
}

// ComputedTexts is the schema of a read-only list of strings.
func ComputedTexts(description string) *schema.Schema {
	return &schema.Schema{Type: schema.TypeList, Computed: true, Elem: &schema.Schema{Type: schema.TypeString}, Description: description}
}

// Timeouts gives a resource's three writes one default limit, and its read five minutes.
func Timeouts(write time.Duration) *schema.ResourceTimeout {
	return &schema.ResourceTimeout{Create: &write, Update: &write, Delete: &write, Read: ReadTimeout().Read}
}

// ReadTimeout is a data source's timeouts block.
func ReadTimeout() *schema.ResourceTimeout {
	return &schema.ResourceTimeout{Read: new(5 * time.Minute)}
}

// String reads a string attribute.
func String(d *schema.ResourceData, name string) string {
	text, _ := d.Get(name).(string)
	return text
}

// Values are attributes to write, in the untyped form that SDKv2 takes.
type Values map[string]any

// Set writes the values to state.
func Set(d *schema.ResourceData, values Values) error {
	var problems []error
	for name, value := range values {
		if err := d.Set(name, value); err != nil {
			problems = append(problems, fmt.Errorf("recording %s: %w", name, err))
		}
	}
	return errors.Join(problems...)
}

// Text reads a string attribute of a planned, prior or configured object. Null reads as "" and is known.
func Text(object cty.Value, name string) (text string, known bool) {
	if object.IsNull() {
		return "", true
	}
	value := object.GetAttr(name)
	if !value.IsKnown() || value.IsNull() {
		return "", value.IsKnown()
	}
	return value.AsString(), true
}

// TextOf is Text for callers to whom an unknown value is as good as "".
func TextOf(object cty.Value, name string) string {
	text, _ := Text(object, name)
	return text
}

// Known reports whether all of each attribute is known.
func Known(object cty.Value, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !object.GetAttr(name).IsWhollyKnown() })
}

// Parsed parses a string attribute. One that is unknown, null or empty gives the zero value.
func Parsed[T any](object cty.Value, name string, parse func(string) (T, error)) (value T, err error) {
	if text := TextOf(object, name); text != "" {
		if value, err = parse(text); err != nil {
			err = fmt.Errorf("%s: %w", name, err)
		}
	}
	return value, err
}

// Texts reads the known members of a list or set of strings. known is false if any part is still unknown.
func Texts(object cty.Value, name string) (texts []string, known bool) {
	if object.IsNull() {
		return nil, true
	}
	value := object.GetAttr(name)
	if value.IsKnown() && !value.IsNull() {
		for _, member := range value.AsValueSlice() {
			if member.IsKnown() && !member.IsNull() {
				texts = append(texts, member.AsString())
			}
		}
	}
	return texts, value.IsWhollyKnown()
}
