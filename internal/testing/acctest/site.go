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
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// NamePrefix starts the name of everything that a test creates on a site, so that Sweep can find it. A role
// assignment's name is a GUID, so it starts the description.
const NamePrefix = "azscope-test-"

const (
	siteTimeout = time.Hour
	// simulatedLag only bounds how long a failing check takes to say so.
	simulatedLag = 20 * time.Second
)

// Site is a place where a test may create things: under one group, and with one spare subscription.
type Site struct {
	Env          Env
	Client       *azure.Client
	Parent       resourceid.ManagementGroup
	Subscription resourceid.Subscription

	t      *testing.T
	api    *api
	prefix string
}

// oneSubscription makes tests on a real tenant take turns.
var oneSubscription sync.Mutex

func live() bool { return os.Getenv("TF_ACC") != "" }

// AnySite is the real tenant under `make testacc`, and otherwise a simulator of the test's own. Afterwards what the
// test left is swept, and the subscription is put back.
func AnySite(t *testing.T) *Site {
	t.Helper()
	site := &Site{t: t, prefix: NamePrefix + strings.ToLower(rand.Text()[:5]) + "-"}
	lag := simulatedLag
	if live() {
		lag = azureLag
		oneSubscription.Lock()
		t.Cleanup(oneSubscription.Unlock)
		site.useRealTenant()
	} else {
		tenant := Simulated(t, armsim.Instant())
		site.Env, site.Parent, site.Subscription = tenant.Env(), "Sandbox", armsim.DefaultSubscription
		tenant.AddGroup(string(site.Parent), "")
	}
	site.Client = Client(t, site.Env)

	var err error
	if site.api, err = newAPI(site.Env.get, lag); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.api.close)

	original := site.ParentOfSubscription()
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), siteTimeout)
		defer cancel()
		// The sweep comes first, because an assignment of a custom role can block the subscription's way back.
		if _, err := site.api.sweep(ctx, site.Parent, site.Subscription, site.prefix); err != nil {
			t.Errorf("run `make sweep`, since cleaning up failed: %v", err)
		}
		if now, err := site.api.parentOf(ctx, site.Subscription); err != nil || !now.Equal(original) {
			if err := site.api.move(ctx, site.Subscription, original); err != nil {
				t.Errorf("putting subscription %s back in %s: %v", site.Subscription, original, err)
			}
		}
	})
	return site
}

// Resource is a resource in the spare subscription, to use as a scope. The tests create none, so on a real tenant they
// skip unless AZSCOPE_TEST_RESOURCE names one.
func (s *Site) Resource() resourceid.ID {
	s.t.Helper()
	id := s.Subscription.ID().String() + "/resourceGroups/rg-files/providers/Microsoft.Storage/storageAccounts/files"
	if live() {
		if id = os.Getenv("AZSCOPE_TEST_RESOURCE"); id == "" {
			s.t.Skip("set AZSCOPE_TEST_RESOURCE to the ID of any resource in the spare subscription")
		}
	}
	resource, err := resourceid.ParseKind(id, resourceid.KindResource)
	if err != nil || !s.Subscription.ID().Contains(resource) {
		s.t.Fatalf("AZSCOPE_TEST_RESOURCE is %q, but must be the ID of a resource in subscription %s", id, s.Subscription)
	}
	return resource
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

// Do runs calls to the tenant that must succeed.
func (s *Site) Do(calls func(context.Context) error) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), siteTimeout)
	defer cancel()
	if err := calls(ctx); err != nil {
		s.t.Fatal(err)
	}
}
