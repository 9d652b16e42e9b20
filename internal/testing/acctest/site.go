package acctest

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// NamePrefix starts the name of everything that a test creates on a site, so that Sweep can find it. A role
// assignment's name is a GUID, so it starts the description.
const NamePrefix = "azscope-test-"

const siteTimeout = 30 * time.Minute

// Site is a place where a test may create things: under one group, and with one spare subscription.
type Site struct {
	Env          Env
	Client       *azure.Client
	Parent       resourceid.ManagementGroup
	Subscription resourceid.Subscription

	t      testing.TB
	prefix string
}

// oneSubscription makes tests on a real tenant take turns.
var oneSubscription sync.Mutex

func live() bool { return os.Getenv("TF_ACC") != "" }

// AnySite is the real tenant under `make testacc`, and otherwise a simulator of the test's own. Afterwards what the
// test left is swept, and the subscription is put back.
func AnySite(t testing.TB) *Site {
	t.Helper()
	site := &Site{t: t, prefix: NamePrefix + strings.ToLower(rand.Text()[:5]) + "-"}
	if live() {
		oneSubscription.Lock()
		t.Cleanup(oneSubscription.Unlock)
		site.useRealTenant()
	} else {
		tenant := Simulated(t, armsim.Instant())
		site.Env, site.Parent, site.Subscription = tenant.Env(), "Sandbox", armsim.DefaultSubscription
		tenant.AddGroup(string(site.Parent), "")
	}
	site.Client = Client(t, site.Env)

	home := site.ParentOfSubscription()
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), siteTimeout)
		defer cancel()
		// The sweep comes first, because a custom role's grant can block the subscription's way back.
		if _, err := Sweep(ctx, site.Client, site.Parent, site.Subscription, site.prefix); err != nil {
			t.Errorf("run `make sweep`, since cleaning up failed: %v", err)
		}
		tree := hierarchy.For(site.Client)
		if now, err := tree.Locate(ctx, site.Subscription, home); err != nil || !now.Equal(home) {
			if err := tree.Place(ctx, site.Subscription, home); err != nil {
				t.Errorf("putting subscription %s back in %s: %v", site.Subscription, home, err)
			}
		}
	})
	return site
}

// RealSite reads from the environment where tests may create things in a real tenant.
func RealSite() (resourceid.ManagementGroup, resourceid.Subscription, error) {
	parent, err := resourceid.ParseManagementGroup(os.Getenv("AZSCOPE_TEST_PARENT_GROUP"))
	if err != nil {
		return "", "", fmt.Errorf("AZSCOPE_TEST_PARENT_GROUP: %w", err)
	}
	subscription, err := resourceid.ParseSubscription(os.Getenv("AZSCOPE_TEST_SUBSCRIPTION"))
	if err != nil {
		return "", "", fmt.Errorf("AZSCOPE_TEST_SUBSCRIPTION: %w", err)
	}
	return parent, subscription, nil
}

func (s *Site) useRealTenant() {
	s.t.Helper()
	prepare(s.t)
	var err error
	if s.Parent, s.Subscription, err = RealSite(); err != nil {
		s.t.Fatal(err)
	}
	s.Env = Env{}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); !strings.HasPrefix(name, "TF_") {
			s.Env[name] = value
		}
	}
	// Whatever a test creates at the default subscription must land in the spare one.
	s.Env["ARM_SUBSCRIPTION_ID"] = string(s.Subscription)
}

// Name returns a name that belongs to this test. It is 19 characters longer than the suffix.
func (s *Site) Name(suffix string) string { return s.prefix + suffix }

// AddGroup creates a group under the site's parent, outside Terraform.
func (s *Site) AddGroup(suffix string) resourceid.ManagementGroup {
	s.t.Helper()
	name := resourceid.ManagementGroup(s.Name(suffix))
	settings := hierarchy.GroupSettings{Parent: s.Parent}
	s.Do(func(ctx context.Context) error {
		if _, err := hierarchy.For(s.Client).CreateGroup(ctx, name, settings); err != nil {
			return err
		}
		_, err := hierarchy.For(s.Client).AwaitGroup(ctx, name, settings)
		return err
	})
	return name
}

// MoveSubscription moves the spare subscription outside Terraform.
func (s *Site) MoveSubscription(group resourceid.ManagementGroup) {
	s.t.Helper()
	s.Do(func(ctx context.Context) error {
		if err := hierarchy.For(s.Client).Place(ctx, s.Subscription, group); err != nil {
			return err
		}
		return hierarchy.For(s.Client).AwaitPlacement(ctx, s.Subscription, group)
	})
}

// ParentOfSubscription asks the tenant where the spare subscription is.
func (s *Site) ParentOfSubscription() (parent resourceid.ManagementGroup) {
	s.t.Helper()
	s.Do(func(ctx context.Context) (err error) {
		parent, err = hierarchy.For(s.Client).Locate(ctx, s.Subscription, "")
		return err
	})
	return parent
}

// Do runs calls to the tenant that must succeed.
func (s *Site) Do(calls func(context.Context) error) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), siteTimeout)
	defer cancel()
	if err := calls(ctx); err != nil {
		s.t.Fatal(err)
	}
}
