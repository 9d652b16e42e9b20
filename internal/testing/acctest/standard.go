package acctest

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
)

// Resource describes one block to the standard steps.
type Resource struct {
	// Type is the resource's own name or an alias.
	Type string
	// Updated must be reached from Created in place, and Replaced from Updated by a replacement. A resource that no
	// edit replaces leaves Replaced empty, and is tainted instead.
	Created, Updated, Replaced Version
	// Drift changes the updated object outside Terraform. It must not delete it: the provider takes a 404 soon after
	// a write for lag.
	Drift func()
	// Adopts is true if a create takes what is there, so that it never fails with "already exists".
	Adopts bool
	// NotImported are the attributes that Azure does not hold.
	NotImported []string
	// Warnings are texts of the warnings that the steps may give, as when one replaces the resource.
	Warnings []string
}

// Version is a block's arguments, and the object that Azure must hold once they are applied.
type Version struct {
	Arguments  string
	ID         string
	Properties Properties
}

func (r Resource) address() string { return r.Type + ".test" }

// stage picks the version of each resource that a step applies.
type stage func(Resource) Version

func created(r Resource) Version { return r.Created }
func updated(r Resource) Version { return r.Updated }
func replaced(r Resource) Version {
	if r.Replaced.ID == "" {
		return r.Updated
	}
	return r.Replaced
}
func destroyed(Resource) Version { return Version{} }

// TestStandardSteps takes resources through create, "already exists", update, import, drift, replacement and destroy,
// and asks the tenant after each. They share one configuration, because each Terraform command is costly.
func (s *Site) TestStandardSteps(resources ...Resource) {
	s.t.Helper()
	run := standardRun{s, resources}

	update := run.apply(updated, plancheck.ResourceActionUpdate)
	update.PreConfig = run.createFromAnotherState
	steps := []resource.TestStep{run.apply(created, plancheck.ResourceActionCreate), update}

	repair, replace := run.apply(updated, plancheck.ResourceActionUpdate), run.apply(replaced, plancheck.ResourceActionReplace)
	repair.PreConfig = run.drift
	var warnings []string
	for _, r := range resources {
		warnings = append(warnings, r.Warnings...)
		steps = append(steps, resource.TestStep{
			ResourceName: r.address(), ImportState: true, ImportStateId: r.Updated.ID, ImportStateVerify: true, ImportStateVerifyIgnore: r.NotImported,
		})
		if r.Replaced.ID == "" {
			replace.Taint = append(replace.Taint, r.address())
		}
	}
	Test(s.t, s.Env, resource.TestCase{Steps: append(steps, repair, replace), CheckDestroy: run.tenantHolds(destroyed)}, warnings...)
}

type standardRun struct {
	*Site
	resources []Resource
}

func configuration(resources []Resource, at stage) string {
	var blocks strings.Builder
	for _, r := range resources {
		fmt.Fprintf(&blocks, "resource %q \"test\" {\n%s\n}\n", r.Type, at(r).Arguments)
	}
	return WithProviderLine(blocks.String())
}

func (s standardRun) apply(at stage, action plancheck.ResourceActionType) resource.TestStep {
	step := resource.TestStep{Config: configuration(s.resources, at), Check: s.tenantHolds(at)}
	for _, r := range s.resources {
		step.ConfigPlanChecks.PreApply = append(step.ConfigPlanChecks.PreApply, plancheck.ExpectResourceAction(r.address(), action))
	}
	return step
}

// tenantHolds checks that each resource's object is as the stage says, and that those of its other versions are gone.
func (s standardRun) tenantHolds(at stage) resource.TestCheckFunc {
	return func(*terraform.State) error {
		for _, r := range s.resources {
			want := at(r)
			if want.ID != "" {
				if err := s.api.await(s.t.Context(), want.ID, want.Properties); err != nil {
					return err
				}
			}
			for _, other := range []Version{r.Created, r.Updated, replaced(r)} {
				if other.ID != want.ID {
					if err := s.api.awaitGone(s.t.Context(), other.ID); err != nil {
						return err
					}
				}
			}
		}
		return nil
	}
}

// createFromAnotherState asks for the updated versions, so that a write to the existing objects would show.
func (s standardRun) createFromAnotherState() {
	var refusing []Resource
	for _, r := range s.resources {
		if !r.Adopts {
			refusing = append(refusing, r)
		}
	}
	if len(refusing) == 0 {
		return
	}
	other := NewWorkspace(s.t, s.Env, Options{})
	other.Write(configuration(refusing, updated))
	result := other.TryApply()
	for _, r := range refusing {
		result.ExpectError(r.address(), "already exists")
	}
	for address := range other.State() {
		s.t.Errorf("a second state took %s", address)
	}
	if err := s.tenantHolds(created)(nil); err != nil {
		s.t.Fatalf("a second state changed what exists: %v", err)
	}
}

func (s standardRun) drift() {
	for _, r := range s.resources {
		r.Drift()
	}
}
