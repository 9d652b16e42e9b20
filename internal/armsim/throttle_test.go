package armsim_test

import (
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

const remaining = "x-ms-ratelimit-remaining-"

// frozen is a bucket that gains no token while a test runs.
func frozen(size int) armsim.Bucket { return armsim.Bucket{Size: size, RefillPerSecond: 0.001} }

func TestEachCallDrawsOnTheBucketThatAzureReports(t *testing.T) {
	behaviour := armsim.Azure()
	behaviour.Latency = 0
	c := start(t, behaviour)
	const counter = remaining + "managementgroups-requests"
	c.get(groupA).hasHeader(remaining+"tenant-reads", "249").hasHeader(counter, "59")
	c.put(groupA2+subscription, "").hasHeader(remaining+"tenant-writes", "199").hasHeader(counter, "249").hasHeader(remaining+"subscription-writes", "")
	c.get(groupA2+subscription).hasHeader(counter, "")
	c.delete(groupA1).hasHeader(remaining+"tenant-deletes", "199").hasHeader(counter, "58")
	c.holding("").post(management+"/getEntities", "").hasHeader(remaining+"tenant-writes", "199").hasHeader(counter, "")

	c.get(subscription+roleAssignments).hasHeader(remaining+"subscription-global-reads", "3749").hasHeader(remaining+"subscription-reads", "")
	c.put(subscription+roleAssignments+"/"+numbered(1), roleAssignment(armsim.ReaderRole, armsim.PrincipalID)).
		hasHeader(remaining+"subscription-writes", "199").hasHeader(remaining+"subscription-global-writes", "2999")
}

func TestAnEmptyBucketThrottlesOnlyItsOwnCalls(t *testing.T) {
	c := start(t, armsim.Behaviour{ReadBucket: frozen(2), WriteBucket: frozen(1)})
	sequence(t, "reads at the tenant", c.statuses(groupA, 3), 200, 200, 429)
	throttled := c.get(groupA1).refused(429, "TenantRequestsThrottled").hasHeader(remaining+"tenant-reads", "0")
	throttled.hasText("Please try again after '" + throttled.header.Get("Retry-After") + "' seconds")
	c.holding(armsim.ReaderRole, root).get(groupA).is(200)

	sequence(t, "reads in a subscription", c.statuses(subscription, 2), 200, 200)
	c.get(resourceGroup+roleAssignments).refused(429, "SubscriptionRequestsThrottled", "Number of 'read' requests for subscription '"+guid+"' actor '"+armsim.CallerID+"' exceeded.")
	c.get("/subscriptions/" + armsim.SubscriptionGUID(1)).is(200)

	c.put(groupA2+subscription, "").is(200)
	c.Adjust(func(b *armsim.Behaviour) { b.PlainTextThrottling = true })
	equal(t, "body", c.put(groupA1+subscription, "").is(429).body, "Too Many Requests")
	equal(t, "parent after a throttled move", c.ParentOf(guid), "A2")
}

func TestCallersShareASubscriptionsLargerBucket(t *testing.T) {
	c := start(t, armsim.Behaviour{ReadBucket: armsim.Bucket{Size: 1}})
	for range 15 {
		c.holding(armsim.ReaderRole, root).get(subscription).is(200)
	}
	c.get(subscription).refused(429, "SubscriptionRequestsThrottled")
}

func TestABucketRefillsButAnEarlyRetryIsRefused(t *testing.T) {
	c := start(t, armsim.Behaviour{ReadBucket: frozen(1)})
	sequence(t, "reads", c.statuses(groupA, 2), 200, 429)
	c.Adjust(func(b *armsim.Behaviour) { b.ReadBucket.RefillPerSecond = 1e12 })
	c.get(groupA1).is(200)
	c.get(groupA).is(429)
}

func TestEarlyRetriesDoNotPutTheTimeBack(t *testing.T) {
	c := start(t, armsim.Behaviour{ReadBucket: armsim.Bucket{Size: 1, RefillPerSecond: 1}})
	c.get(groupA).is(200)
	for range 50 {
		if c.statuses(groupA, 1)[0] == 200 {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Error("the request is still refused, long after its first Retry-After")
}

func TestTheGroupServiceCountsForItself(t *testing.T) {
	c := start(t, armsim.Behaviour{GroupCounterWindow: time.Hour})
	sequence(t, "the 60th and 61st reads", c.statuses(groupA, 61)[59:], 200, 429)
	c.patch(groupA, "{}").refused(429, "ResourceRequestsThrottled", "limit of '60'")
	c.put(groupA2+subscription, "").is(200)
}
