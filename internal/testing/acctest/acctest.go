// Package acctest runs real Terraform against the provider and a tenant. It is never linked into the provider.
//
// Test drives terraform-plugin-testing, for a resource's life cycle. Workspace drives the CLI directly, for what that
// library hides: warnings, other CLIs, stored state, azurerm, interrupts. A test gets its tenant from Simulated when
// it needs the simulator's switches or log, and from AnySite when it can also run against Azure. Each resource's
// TestAcc function describes it to [Site.TestStandardSteps].
//
// Either way, a warning that the test does not expect fails it.
package acctest

import (
	"os"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/provider"
)

// prepareProcess keeps every Terraform that the tests start off the network, and the provider's logs out of their output.
var prepareProcess = sync.OnceValue(func() error {
	if err := os.Setenv("CHECKPOINT_DISABLE", "1"); err != nil {
		return err
	}
	if err := os.Setenv("TF_CLI_CONFIG_FILE", Repository("internal", "testing", "acctest", "testdata", "offline.tfrc")); err != nil {
		return err
	}
	return provider.QuietUnlessLogging()
})

func prepare(t testing.TB) {
	t.Helper()
	if err := prepareProcess(); err != nil {
		t.Fatal(err)
	}
}

// Simulated starts a tenant of the test's own, and skips the test under `make testacc`.
func Simulated(t testing.TB, behaviour armsim.Behaviour) *armsim.Tenant {
	t.Helper()
	if live() {
		t.Skip("this test needs the simulator's switches")
	}
	prepare(t)
	tenant, err := armsim.Start(behaviour)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		tenant.Close()
		for _, request := range tenant.Unrouted() {
			t.Errorf("the simulator has no route for %s %s", request.Method, request.Path)
		}
	})
	return tenant
}

// Test runs the steps against a provider that sees env. Their configurations need no terraform or provider block.
// A warning fails the test unless it holds one of the allowed texts.
func Test(t *testing.T, env Env, test resource.TestCase, allowedWarnings ...string) {
	t.Helper()
	prepare(t)
	log := newWarningLog(t)
	for _, text := range allowedWarnings {
		log.expect(expectation{texts: []string{text}})
	}
	runWatched(t, env, log, test)
}

func runWatched(t *testing.T, env Env, log *warningLog, test resource.TestCase) {
	t.Helper()
	test.ProtoV5ProviderFactories = map[string]func() (tfprotov5.ProviderServer, error){
		"azscope": func() (tfprotov5.ProviderServer, error) {
			server, err := newServer(env)
			return watchedServer{server, log}, err
		},
	}
	resource.UnitTest(t, test)
}

// Client signs in as the provider would with env and no provider block.
func Client(t testing.TB, env Env) *azure.Client {
	t.Helper()
	client, err := provider.NewClient(env.get)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

// ExpectNoWrites fails the test if the tenant's log holds a PUT, PATCH or DELETE.
func ExpectNoWrites(t testing.TB, tenant *armsim.Tenant) {
	t.Helper()
	for _, request := range tenant.Writes() {
		t.Errorf("unexpected write: %s %s", request.Method, request.Path)
	}
}
