package policy_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// manyObjects configures that many definitions, sets and assignments in the default subscription.
func manyObjects(definitionCount, setCount, assignmentCount int) string {
	counted := func(count int, config string) string {
		return strings.Replace(config, `name         = "`, fmt.Sprintf("count = %d\nname = \"${count.index}-", count), 1)
	}
	return counted(definitionCount, definitionOf("d", "")) + counted(setCount, setOf(tagReference(`"a"`))) + counted(assignmentCount, fmt.Sprintf(`
resource "azscope_policy_assignment" "a" {
  name         = "a"
  scope        = %q
  policy_definition_id = %q
}`, subscription, armsim.BaselineSet))
}

// expectFewReads holds the tenant's log to the target for refreshing the objects of one scope.
func (f fixture) expectFewReads(refreshes int) {
	f.t.Helper()
	reads := f.tenant.Reads()
	if len(reads) > 15*refreshes {
		f.t.Errorf("%d refreshes took %d requests", refreshes, len(reads))
	}
	for _, read := range reads {
		if strings.HasSuffix(read.Path, "Definitions") && read.Query.Get("$filter") != "atExactScope()" {
			f.t.Errorf("%s downloads the built-ins", read)
		}
	}
}

func TestListingsServeARefreshButOnlyToConfirmIt(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	f.Write(manyObjects(12, 12, 12))
	f.Apply()
	f.tenant.ResetLog()
	f.Plan().ExpectEmpty()
	f.expectFewReads(1)

	// The listing shows drift that is over, and lacks half the definitions. The sets cannot be listed at all.
	var listed []string
	for i := range 6 {
		listed = append(listed, replaced(t, f.stored(fmt.Sprintf("%s%s%d-d", subscription, definitions, i)).String(), `"audit"`, `"deny"`))
	}
	listingOf := func(kind string) func(armsim.Request) bool {
		return func(r armsim.Request) bool { return strings.HasSuffix(r.Path+"/", kind) }
	}
	f.tenant.Inject(armsim.Fault{Match: listingOf(definitions), Status: http.StatusOK, Body: `{"value":[` + strings.Join(listed, ",") + `]}`})
	f.tenant.Inject(armsim.Fault{Match: listingOf(sets), Status: http.StatusForbidden, Code: "AuthorizationFailed"})
	drifted := map[string]string{}
	for i := range 12 {
		f.tamper(fmt.Sprintf("%s%s%d-a", subscription, assignments, i), `"Default"`, `"DoNotEnforce"`)
		drifted[fmt.Sprintf("%s[%d]", assignmentAddress, i)] = "update"
	}
	f.Plan().ExpectChanges(drifted)
}
