package managementgroup_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func plans(address string, action plancheck.ResourceActionType) resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, action)}}
}

func holds(address, name, value string) statecheck.StateCheck {
	return statecheck.ExpectKnownValue(address, tfjsonpath.New(name), knownvalue.StringExact(value))
}

func subscriptionIsIn(site *acctest.Site, want resourceid.ManagementGroup) resource.TestCheckFunc {
	return func(*terraform.State) error {
		if got := site.ParentOfSubscription(); !got.Equal(want) {
			return fmt.Errorf("the subscription is in %s, want %s", got, want)
		}
		return nil
	}
}

func TestAssociationLifeCycle(t *testing.T) {
	t.Parallel()
	site := acctest.AnySite(t)
	first, second := site.AddGroup("first"), site.AddGroup("second")
	id, onDestroy := site.Subscription.ID().String(), fmt.Sprintf("on_destroy = %q", site.Parent.ID())
	moved := association("this", id, second.ID().String(), onDestroy)

	acctest.Test(t, site.Env, resource.TestCase{
		Steps: []resource.TestStep{
			{
				Config:            association("this", string(site.Subscription), string(first)),
				ConfigStateChecks: []statecheck.StateCheck{holds(associationAddress, "id", id), holds(associationAddress, "managed_group_id", first.ID().String())},
				Check:             subscriptionIsIn(site, first),
			},
			{
				Config:   association("this", strings.ToUpper(id)+"/", strings.ToUpper(first.ID().String()), `on_destroy = "detach"`),
				PlanOnly: true, // Other spellings of the same things are no change.
			},
			{
				Config:            moved,
				ConfigPlanChecks:  plans(associationAddress, plancheck.ResourceActionUpdate),
				ConfigStateChecks: []statecheck.StateCheck{holds(associationAddress, "id", id), holds(associationAddress, "managed_group_id", second.ID().String())},
				Check:             subscriptionIsIn(site, second),
			},
			{
				PreConfig:        func() { site.MoveSubscription(first) },
				Config:           moved,
				ConfigPlanChecks: plans(associationAddress, plancheck.ResourceActionUpdate),
				Check:            subscriptionIsIn(site, second),
			},
			{ResourceName: associationAddress, ImportState: true, ImportStateVerify: true, ImportStateVerifyIgnore: []string{"on_destroy", "subscription_id"}},
		},
		CheckDestroy: subscriptionIsIn(site, site.Parent),
	}, moveWarnings...)
}

func TestAssociationImportForms(t *testing.T) {
	tenant, w := setUp(t)
	var config strings.Builder
	for n, form := range []string{"%s", "/subscriptions/%s", "/managementGroup/A/subscription/%s", groups + "A/subscriptions/%s", groups + "B/subscriptions/%s/"} {
		for i, spell := range []func(string) string{strings.ToLower, strings.ToUpper} {
			subscription, name := armsim.SubscriptionGUID(2*n+i), fmt.Sprintf("s%d", 2*n+i)
			tenant.Place(subscription, "A")
			config.WriteString(association(name, subscription, "A"))
			fmt.Fprintf(&config, "import {\n to = %s.%s\n id = %q\n}\n", associationType, name, spell(fmt.Sprintf(form, subscription)))
		}
	}
	w.Write(config.String())
	w.Apply().ExpectEmpty()
	w.Plan().ExpectEmpty()
	w.ExpectAttributes(associationType+".s9", map[string]string{"id": "/subscriptions/" + armsim.SubscriptionGUID(9), "managed_group_id": groups + "A"})
	acctest.ExpectNoWrites(t, tenant)
}

func TestAssociationRefusesBadInput(t *testing.T) {
	_, w := setUp(t)
	w.Write(association("alias", "/providers/Microsoft.Subscription/aliases/prod", "A") + association("typo", sub0, "A", `on_destroy = "kepe"`) +
		association("name", sub1, "no spaces"))
	w.TryPlan().ExpectError("Invalid subscription", "alias", "subscription_id").ExpectError(`"kepe" must be "detach", "keep"`).ExpectError("Invalid management group")
}

func TestTwoAssociationsForOneSubscription(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(association("one", sub0, "A") + association("two", "/subscriptions/"+strings.ToUpper(sub0), groups+"B"))
	w.TryApply().ExpectError(sub0, "both A and B")
	acctest.ExpectNoWrites(t, tenant)
}

func TestCreateAcceptsASubscriptionThatIsAlreadyThere(t *testing.T) {
	tenant, w := setUp(t)
	tenant.Place(sub0, "A")
	w.Write(association("this", sub0, "A"))
	w.Apply().ExpectNoWarning()
	acctest.ExpectNoWrites(t, tenant)
}

func TestRefreshDropsOnlyASubscriptionThatIsGone(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(association("hidden", sub0, "A") + association("gone", sub1, "A"))
	w.Apply()

	tenant.Place(sub0, "B")
	tenant.RemoveSubscription(sub1)
	w.LeaveLagWindows()
	w.Env = tenant.EnvFor(callerWith(tenant, readerRole, groups+"A"))
	w.Plan().ExpectChanges(map[string]string{associationType + ".gone": "create"}).ExpectWarning("Cannot read the association of subscription " + sub0)

	tenant.Inject(armsim.Fault{Status: 403, Code: "AuthorizationFailed"})
	w.Plan().ExpectEmpty().ExpectWarning("Cannot read the association of subscription " + sub1)
}

func TestSharedReadsOfAssociations(t *testing.T) {
	const count = 40
	tenant, w := setUp(t)
	var config strings.Builder
	for n := range count {
		tenant.Place(armsim.SubscriptionGUID(n), "A")
		config.WriteString(association(fmt.Sprintf("s%d", n), armsim.SubscriptionGUID(n), "A"))
	}
	w.Write(config.String())
	w.Apply()

	tenant.Place(armsim.SubscriptionGUID(25), "B")
	drifted := map[string]string{associationType + ".s25": "update"}
	for _, listing := range []string{"the whole tree", "the group, when the tree is forbidden"} {
		tenant.ResetLog()
		w.Plan().ExpectChanges(drifted)
		if reads := hierarchyReads(tenant); reads > 20 {
			t.Errorf("listing %s: %d associations took %d reads", listing, count, reads)
		}
		tenant.Inject(armsim.Fault{Path: "getEntities", Match: func(r armsim.Request) bool { return !r.Query.Has("$filter") }, Status: 403})
	}

	tenant.ResetLog()
	w.Plan("-target=" + associationType + ".s3").ExpectEmpty()
	if reads := tenant.Reads(); len(reads) != 1 || reads[0].Path != groups+"A/subscriptions/"+sub3 || reads[0].Header.Get("Cache-Control") != "no-cache" {
		t.Errorf("one association made the reads %v, want one fresh read of itself", reads)
	}
}

// hierarchyReads leaves out the listings with which a plan compares the two ends of a move.
func hierarchyReads(tenant *armsim.Tenant) int {
	return len(slices.DeleteFunc(tenant.Reads(), func(r armsim.Request) bool { return strings.Contains(r.Path, acctest.Authorization) }))
}
