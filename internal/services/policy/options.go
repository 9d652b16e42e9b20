package policy

import (
	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// options say how a change is made, and nothing about the object. They are read from the configuration and stay out of
// state, so that setting one plans no change.
var options = []string{allowRecreate, updateInPlace}

func optionField(description string) *schema.Schema {
	return &schema.Schema{Type: schema.TypeBool, Optional: true,
		Description: description + " It must be known at plan time. It is not stored in state, so setting it is no change. Default: `false`."}
}

func isOn(config cty.Value, option string) bool { return config.GetAttr(option).RawEquals(cty.True) }
