package bench

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// contender is who does the work.
type contender string

const (
	azscope contender = "azscope"
	azurerm contender = "azurerm"
	floor   contender = "floor"
)

// measurement is one command's cost.
type measurement struct {
	elapsed time.Duration
	// requests counts sign-in and metadata requests too.
	requests, throttled int
	usage
}

// stage is a contender's workspace and tenant.
type stage struct {
	*acctest.Workspace
	tenant *armsim.Tenant
	who    contender
}

func stageOn(b *testing.B, tenant *armsim.Tenant, who contender) stage {
	b.Helper()
	env, err := tenant.TLSEnv(b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	s := stage{acctest.NewWorkspace(b, env, acctest.Options{CLI: acctest.Terraform, Installed: true, Azurerm: who == azurerm}), tenant, who}
	s.AllowWarning() // azurerm has its own, and each benchmark checks its result.
	// Terraform starts every provider that the configuration names.
	s.WriteFile("terraform.tf", map[contender]string{azscope: acctest.RequiredProviders, azurerm: acctest.AzurermBlock}[who])
	return s
}

// configure writes a configuration of azurerm resources, adopted by the one line for azscope.
func (s stage) configure(config string) {
	if s.who == azscope {
		config = acctest.WithProviderLine(config)
	}
	s.Write(config)
}

// run measures one command that must succeed. Each run signs in as a new caller, and so starts with full buckets.
func (s stage) run(arguments ...string) (measurement, acctest.Result) {
	caller := s.tenant.AddCaller(armsim.Caller{})
	s.tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: armsim.GroupID(armsim.TenantID), RoleID: armsim.OwnerRole, PrincipalID: caller.ObjectID})
	s.Env["ARM_CLIENT_ID"], s.Env["ARM_CLIENT_SECRET"] = caller.ClientID, caller.Secret
	s.tenant.ResetLog()

	started := time.Now()
	running := s.Start(arguments...)
	stop := watch(running.Process.Pid)
	result := running.Wait()
	m := measurement{elapsed: time.Since(started), usage: stop()}
	for _, request := range s.tenant.Requests() {
		m.requests++
		if request.Status == http.StatusTooManyRequests {
			m.throttled++
		}
	}
	return m, result.ExpectSuccess()
}

// unchangedPlan measures a plan that must be empty.
func (s stage) unchangedPlan() measurement {
	m, result := s.run("plan", "-json")
	if s.who == azurerm {
		// It takes "string" and "String", as parameter types, for a change.
		maps.DeleteFunc(result.Changes, func(address, action string) bool {
			return action == "update" && strings.Contains(address, "policy_set_definition")
		})
	}
	result.ExpectEmpty().ExpectNoWarning("Cannot") // A refresh that may not look also plans empty.
	return m
}

// compare measures the work for each contender. prepare sets a stage, and returns the way to measure one run on it.
func compare(b *testing.B, work string, contenders []contender, prepare func(*testing.B, contender) func() measurement) {
	b.Helper()
	for _, who := range contenders {
		b.Run(string(who), func(b *testing.B) {
			median := medianOfRuns(prepare(b, who))
			b.ReportMetric(float64(median.elapsed), "ns/op")
			b.ReportMetric(float64(median.requests), "requests")
			results = append(results, result{work, who, median})
		})
	}
}

// medianOfRuns runs five times, or until 20 s have gone by, where noise no longer matters.
func medianOfRuns(measure func() measurement) measurement {
	var runs []measurement
	for total := time.Duration(0); len(runs) < 5 && total < 20*time.Second; total += runs[len(runs)-1].elapsed {
		runs = append(runs, measure())
	}
	slices.SortFunc(runs, func(a, b measurement) int { return cmp.Compare(a.elapsed, b.elapsed) })
	return runs[len(runs)/2]
}
