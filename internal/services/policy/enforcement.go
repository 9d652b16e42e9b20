package policy

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// The enforcement modes.
const (
	enforced    = "Default"
	notEnforced = "DoNotEnforce"
	enrolling   = "Enroll"
)

func enforcementFields() attribute.Fields {
	return attribute.Fields{
		"enforce": {
			Type: schema.TypeBool, Optional: true, Default: true,
			Description: "Whether the effect is enforced, rather than only reported. `false` leaves the mode `Enroll` as it is. Default: `true`.",
		},
		"enforcement_mode": attribute.DefaultedString("`Default`, `DoNotEnforce`, or `Enroll`, which enforces only at the scopes that enrol. "+
			"Either this or `enforce` gives the other.", validUnlessEmpty("enforcement mode", parseEnforcementMode)),
	}
}

func parseEnforcementMode(value string) (string, error) {
	for _, mode := range []string{enforced, notEnforced, enrolling} {
		if strings.EqualFold(strings.TrimSpace(value), mode) {
			return mode, nil
		}
	}
	return value, fmt.Errorf("%q is not %s, %s or %s", value, enforced, notEnforced, enrolling)
}

func isEnforced(mode string) bool { return strings.EqualFold(strings.TrimSpace(mode), enforced) }

func enforcementMode(enforce bool) string {
	if enforce {
		return enforced
	}
	return notEnforced
}

// validateEnforcement sees the configuration as written, where a plan sees it after ignore_changes.
func validateEnforcement(_ context.Context, request schema.ValidateResourceConfigFuncRequest, response *schema.ValidateResourceConfigFuncResponse) {
	mode, enforce := attribute.StringOf(request.RawConfig, "enforcement_mode"), request.RawConfig.GetAttr("enforce")
	if mode != "" && enforce.RawEquals(cty.BoolVal(!isEnforced(mode))) {
		response.Diagnostics = diag.Diagnostics{{
			Severity: diag.Error, Summary: "enforce and enforcement_mode disagree", AttributePath: cty.GetAttrPath("enforce"),
			Detail: fmt.Sprintf("enforce is true only for the mode %s. Leave one of the two out.", enforced),
		}}
	}
}

// wantEnforcement derives one of enforce and enforcement_mode from the other. Where ignore_changes makes them disagree,
// the mode decides.
func wantEnforcement(plan *protocol.Plan) attribute.Map {
	mode, known := attribute.KnownString(plan.Config, "enforcement_mode")
	switch enforce := plan.Config.GetAttr("enforce"); {
	case mode != "":
	case !known || !enforce.IsKnown():
		return attribute.Map{"enforce": cty.UnknownVal(cty.Bool), "enforcement_mode": unknownString}
	default:
		// A mode that agrees with enforce stays, since an ignored enforce looks the same here as a configured one.
		on := enforce.IsNull() || enforce.True()
		if mode = attribute.StringOf(plan.Prior, "enforcement_mode"); mode == "" || isEnforced(mode) != on {
			mode = enforcementMode(on)
		}
	}
	return attribute.Map{"enforce": cty.BoolVal(isEnforced(mode)), "enforcement_mode": cty.StringVal(mode)}
}
