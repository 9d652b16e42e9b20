package rbac_test

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

const manyReaders = `
resource "azscope_role_assignment" "many" {
  count                = %d
  scope                = %q
  role_definition_name = "Reader"
  principal_id         = format("a0000000-0000-4000-8000-%%012d", count.index)
}
`

func TestManyRoleAssignmentsTakeAboutOneRequestEach(t *testing.T) {
	// Up to nineteen start before ten have been read back. The rest are sign-in, the role, and a sample.
	const count, spare = 60, 30
	tenant, w := start(t, armsim.Instant())
	w.Write(manyReaders, count, subscription)
	w.Apply()
	if requests := len(tenant.Requests()); requests > count+spare {
		t.Errorf("%d role assignments took %d requests: %v", count, requests, tenant.Requests())
	}
	expectStateMatches(t, tenant, w)
	for address, instance := range w.State() {
		if got := instance.Text("principal_type"); got != armsim.UserPrincipal {
			t.Errorf("%s has principal_type %q", address, got)
		}
	}
	w.Plan().ExpectEmpty()
}

func TestADataSourceSeesCreatesThatLaggedAfterTheLastReadBack(t *testing.T) {
	const count = 15
	tenant, w := start(t, armsim.Instant())
	tenant.Inject(armsim.Fault{Method: http.MethodPut, Skip: count - 2, Times: 1, Before: func(armsim.Request) {
		tenant.Adjust(func(b *armsim.Behaviour) { b.ReadLag = 2 * time.Second })
	}})
	w.Write(manyReaders+`
data "azscope_role_assignments" "all" {
  scope      = %[2]q
  depends_on = [azscope_role_assignment.many]
}
output "found" { value = tostring(length(data.azscope_role_assignments.all.role_assignments)) }`, count, subscription)
	w.Apply("-parallelism=1")
	if found := w.Output("found"); found != strconv.Itoa(count) {
		t.Errorf("the data source found %s of %d", found, count)
	}
}
