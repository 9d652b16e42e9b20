package armsim

import (
	"errors"
	"fmt"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

// SeedEstate adds the objects that a Terraform state of azurerm 3.x or 4.x describes, with its GUIDs, reference IDs and
// creation stamps. It takes the types that azscope stands in for and ignores others. A group or subscription that the
// state only refers to goes under the root, unless the tenant has it.
func (t *Tenant) SeedEstate(state []byte) error {
	byType, err := objectsInState(state)
	if err != nil {
		return fmt.Errorf("reading the state: %w", err)
	}
	return t.tenant.SeedState(byType)
}

// objectsInState gives the attributes of each current resource instance, by type.
func objectsInState(state []byte) (arm.State, error) {
	var file struct {
		Resources []struct {
			Mode, Type string
			Instances  []struct {
				Attributes rawjson.Object
				Deposed    string
			}
		}
	}
	if err := rawjson.DecodeFile(state, &file); err != nil {
		return nil, err
	}
	if file.Resources == nil {
		return nil, errors.New(`it has no "resources" list; give the output of terraform state pull`)
	}
	byType := arm.State{}
	for _, resource := range file.Resources {
		for _, instance := range resource.Instances {
			if resource.Mode == "managed" && instance.Deposed == "" {
				byType[resource.Type] = append(byType[resource.Type], instance.Attributes)
			}
		}
	}
	return byType, nil
}
