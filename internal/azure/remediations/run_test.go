package remediations_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/azure/remediations"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// For a while after each later PUT, every read shows the run before it, which has finished.
func TestStaleReadsNeitherHideAnActiveRunNorEndAWaitThatLogsProgress(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	subscription := resourceid.Subscription(armsim.DefaultSubscription).ID()
	assignment := subscription.String() + acctest.Authorization + "policyAssignments/tls"
	id, err := resourceid.Build(subscription, remediations.Type, "o'brien (1)")
	must(t, err)
	must(t, tenant.PutPolicy(assignment, `{"properties":{"policyDefinitionId":"`+armsim.VersionedPolicy+`"}}`))
	var log bytes.Buffer
	ctx, client := tflogtest.RootLogger(t.Context(), &log), remediations.For(acctest.Client(t, tenant.Env()))
	want := remediations.Task{ID: id, AssignmentID: assignment}
	finished, err := client.Tasks.Put(ctx, want, nil)
	must(t, err)

	tenant.Adjust(func(b *armsim.Behaviour) { b.ReadLag = 300 * time.Millisecond })
	second, err := client.Tasks.Put(ctx, want, &finished)
	must(t, err)
	ended, err := client.Await(ctx, second)
	if must(t, err); !ended.CreatedOn.Equal(second.CreatedOn) || !ended.Succeeded() {
		t.Errorf("the wait for the run of %s ended with %+v", second.CreatedOn, ended)
	}
	if progress := "is Succeeded: of 0 deployments"; !strings.Contains(log.String(), progress) {
		t.Errorf("the log lacks %q:\n%s", progress, &log)
	}

	tenant.Adjust(func(b *armsim.Behaviour) { b.RemediationTime = time.Hour })
	_, err = client.Tasks.Put(ctx, want, &ended)
	must(t, err)
	must(t, client.Tasks.Remove(ctx, want))
	if left := tenant.RemediationTasks(); len(left) > 0 {
		t.Errorf("the tenant still has %v", left)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
