package policy_test

import (
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/services/policy"
)

func TestSchemasAreValid(t *testing.T) {
	for name, resource := range policy.Resources() {
		if err := resource.InternalValidate(nil, true); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for name, dataSource := range policy.DataSources() {
		if err := dataSource.InternalValidate(nil, false); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
