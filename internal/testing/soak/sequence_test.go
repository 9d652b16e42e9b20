package soak

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

var (
	sequences = flag.Uint64("sequences", 6, "how many sequences to run")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first sequence")
)

// editSteps follow the step that builds the estate.
const editSteps = 3

func TestRandomEditsUnderFaults(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*sequences; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s := newSequence(t, seed)
			s.apply(step{})
			for range editSteps {
				s.apply(s.nextStep())
			}
			s.finish()
		})
	}
}

// sequence is one run: the model, and the real things that it is compared with.
type sequence struct {
	estate
	t         *testing.T
	random    *rand.Rand
	tenant    *armsim.Tenant
	workspace *acctest.Workspace
	pipeline  armsim.Caller
	// foreign gives the ID of each object that belongs to others.
	foreign map[object]string

	names int
	// applied is the configuration of the last step, and converged is set if that step left the tenant equal to it.
	applied   string
	converged bool
	// configuredBefore is what the last step's configuration asked for.
	configuredBefore map[object]string
	// safeRoleAssignments would leave the pipeline's access with the resource that holds it.
	safeRoleAssignments *instances[roleAssignment]
	story               strings.Builder
}

// step is what one apply does besides following the configuration.
type step struct {
	replace, imports string
	destroy          bool
	// hasty starts while reads may still show the tenant as it was before the last step.
	hasty bool
	calm  bool
	// parallelism, if set, is so low that resources queue as they do in a large estate.
	parallelism int
}

func newSequence(t *testing.T, seed uint64) *sequence {
	t.Helper()
	s := &sequence{t: t, random: rand.New(rand.NewPCG(seed, 0))}
	behaviour := armsim.Instant()
	if s.oneIn(3) {
		behaviour = armsim.Hostile()
	}
	s.tenant = acctest.Simulated(t, behaviour)
	s.addPipeline(seed%2 == 0)
	s.seedTenant()
	s.tenant.Settle()
	s.workspace = acctest.NewWorkspace(t, s.tenant.Env(), acctest.Options{})
	s.workspace.AllowWarning() // Random edits and faults earn any of them. The invariants judge those that matter.
	s.seedEstate()
	t.Cleanup(func() {
		if t.Failed() || testing.Verbose() {
			t.Log("\n" + s.story.String())
		}
	})
	return s
}

func (s *sequence) note(format string, arguments ...any) {
	fmt.Fprintf(&s.story, format+"\n", arguments...)
}

// letTimePass ends all lag, in the tenant and as the provider reckons it.
func (s *sequence) letTimePass() {
	s.tenant.Settle()
	s.workspace.LeaveLagWindows()
}

// finish expects the tenant to reach the model once the faults stop. A hand-over, or a new exclusive binding, may take a second apply.
func (s *sequence) finish() {
	s.note("the faults stop")
	s.withdrawForeignObjects()
	for attempt := 0; !s.converged || s.hasIntruder(); attempt++ {
		if attempt == 2 {
			s.t.Fatal("two applies with no fault did not finish the work")
		}
		s.letTimePass()
		s.apply(step{calm: true})
	}
	s.letTimePass()
	s.workspace.Plan().ExpectEmpty()
}

func (s *sequence) nextStep() step {
	s.withdrawForeignObjects()
	if s.converged && s.oneIn(10) {
		s.note("destroy everything")
		for name := range s.groups {
			for _, subscription := range s.stranded(name) {
				s.tenant.Place(subscription, landing)
			}
		}
		s.forgetSettings()
		s.letTimePass()
		return step{destroy: true}
	}

	for range 1 + s.random.IntN(5) {
		name := pickKey(s, edits)
		s.note("edit: %s", name)
		edits[name](s)
	}
	if s.oneIn(6) {
		s.note("edit: ask for a foreign object")
		s.askForAForeignObject()
	}
	next := step{parallelism: pick(s, []int{0, 0, 0, 3})}
	switch s.random.IntN(6) {
	case 0, 1:
		name := pickKey(s, drifts)
		s.note("drift: %s", name)
		drifts[name](s)
	case 2:
		if address := s.anyKeptAddress(); address != "" && s.converged && !s.isPurged(address) && s.bindings[address] == nil {
			s.note("import %s", address)
			next.imports = fmt.Sprintf("import {\n  to = %s\n  id = %q\n}\n", address, s.workspace.State()[address].Text("id"))
			s.workspace.Run("state", "rm", address).ExpectSuccess()
		}
	case 3:
		// Azure refuses to delete a role, definition or set that is in use.
		if address := s.anyKeptAddress(); address != "" && !strings.Contains(address, "_definition.") {
			next.replace = address
		}
	default:
		next.hasty = true
	}
	if !next.hasty {
		s.letTimePass()
	}
	return next
}

// anyKeptAddress is in both state and the configuration.
func (s *sequence) anyKeptAddress() string {
	configured := slices.Collect(maps.Values(s.configured()))
	return pick(s, slices.DeleteFunc(sortedKeys(s.workspace.State()), func(address string) bool { return !slices.Contains(configured, address) }))
}

func (s *sequence) everHeld(text string) bool {
	return strings.Contains(s.applied+s.configuration(), text)
}

// stranded lists the subscriptions in a group that Terraform would not release from it, and so block its delete.
func (s *sequence) stranded(name string) []string {
	actual, _ := s.tenant.Group(name)
	state := s.workspace.State()
	return slices.DeleteFunc(actual.Subscriptions, func(subscription string) bool {
		for _, instance := range state {
			byList := instance.Text("name") == name && strings.Contains(instance.Text("managed_subscription_ids"), subscription)
			byAssociation := instance.Text("managed_group_id") == scopeID(name) && strings.Contains(instance.Text("subscription_id"), subscription)
			if (byList || byAssociation) && instance.Text("on_remove")+instance.Text("on_destroy") != "keep" {
				return true
			}
		}
		return false
	})
}

func (s *sequence) write(next step) {
	if s.applied = s.configuration(); !next.destroy {
		s.applied += s.settingsBlocks()
	}
	s.workspace.Write(s.applied + next.imports)
	s.note("step %+v\n%s", next, s.applied)
}

func (s *sequence) apply(next step) {
	s.t.Helper()
	s.write(next)
	if !next.calm {
		s.tenant.Adjust(func(b *armsim.Behaviour) {
			b.ReadLag = armsim.Hostile().ReadLag
			b.RandomFaults = armsim.RandomFaults{
				Seed: s.random.Uint64(), Throttle: 0.04, ServerError: 0.04, ErrorAfterCommit: 0.06,
				ExpiredToken: 0.02, CutBeforeCommit: 0.03, CutAfterCommit: 0.06, StaleRead: 0.4,
			}
		})
	}
	before := s.snapshot()
	s.signIn(next, before)
	s.tenant.ResetLog()

	flags := []string{"-out=saved", fmt.Sprint("-destroy=", next.destroy)}
	if next.replace != "" {
		flags = append(flags, "-replace="+next.replace)
	}
	plan := s.plan(flags)
	if s.undoUnsafeEdit(plan) {
		s.write(next)
		plan = s.plan(flags)
	}
	plan.ExpectSuccess()
	acctest.ExpectNoWrites(s.t, s.tenant)
	started := make(chan *os.Process, 1)
	var mishap atomic.Bool
	if s.oneIn(3) && !next.calm {
		s.injectMishap(started, &mishap)
	}
	running := s.workspace.Start("apply", "-json", fmt.Sprint("-parallelism=", cmp.Or(next.parallelism, 10)), "saved")
	started <- running.Process
	result := running.Wait()
	s.tenant.ClearFaults()
	s.note("%s\n%s", plan.Output, result.Output)
	for _, write := range s.tenant.Writes() {
		s.note("%s: %d %s", write, write.Status, write.Code)
	}

	done := outcome{step: next, before: before, plan: plan, result: result, troubled: mishap.Load()}
	if !done.succeeded() {
		s.importWhatWasKept(result)
		s.deleteWhatABindingKept(done)
	}
	s.converged = done.succeeded() && !done.troubled && !next.hasty && !next.destroy && !done.putsOffARelease()
	s.check(done)
	s.configuredBefore = s.configured()
	s.rememberOwnerAddress()
	if s.t.Failed() {
		s.t.FailNow()
	}
}

// injectMishap makes one of the apply's writes go wrong in a way that no retry mends.
func (s *sequence) injectMishap(terraform <-chan *os.Process, happened *atomic.Bool) {
	fault := armsim.Fault{Match: armsim.Request.IsWrite, Skip: s.random.IntN(4), Times: 1, Before: func(armsim.Request) { happened.Store(true) }}
	if s.oneIn(2) {
		fault.Status, fault.Code = http.StatusBadRequest, "RequestDisallowedByTest"
		s.note("write %d is refused", fault.Skip+1)
	} else {
		fault.Cut, fault.AfterCommit = true, s.oneIn(2)
		fault.After = func(armsim.Request) { _ = (<-terraform).Signal(os.Interrupt) } // It may have ended already.
		s.note("write %d is cut (after its commit: %t), and Terraform interrupted", fault.Skip+1, fault.AfterCommit)
	}
	s.tenant.Inject(fault)
}
