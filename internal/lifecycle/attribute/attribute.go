// Package attribute declares, reads and writes Terraform attributes in the ways that all services share.
package attribute

import (
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// String reads a string attribute.
func String(d *schema.ResourceData, name string) string {
	s, _ := d.Get(name).(string)
	return s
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
