package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	groupCount  = 20
	movedAtOnce = 600
	massMove    = "Apply a saved plan that moves 600 subscriptions"
)

func unchangedAssociations(count int) string {
	if count == 1 {
		return "Unchanged plan, 1 association"
	}
	return fmt.Sprintf("Unchanged plan, %d associations", count)
}

// massMoveNeeds is the time that Azure's limits take: the write bucket's, or the windows that pass before the last moves.
func massMoveNeeds() time.Duration {
	const movesEachWindow = 250
	profile := armsim.Azure()
	bucket := time.Duration(float64(movedAtOnce-profile.WriteBucket.Size)/profile.WriteBucket.RefillPerSecond) * time.Second
	return max(bucket, (movedAtOnce-1)/movesEachWindow*profile.GroupCounterWindow)
}

// associationsConfig puts subscription n in group (n + shift) mod 20.
func associationsConfig(who contender, count, shift int) string {
	arguments := fmt.Sprintf(`
    management_group_id = "/providers/Microsoft.Management/managementGroups/g${(count.index + %d) %% %d}"
    subscription_id     = format("/subscriptions/%%08d-5ab5-4c00-8000-00000000abcd", count.index)`, shift, groupCount)
	if who == floor {
		return fmt.Sprintf("resource \"terraform_data\" \"this\" {\n  count = %d\n  input = {%s\n  }\n}\n", count, arguments)
	}
	return fmt.Sprintf("resource \"azurerm_management_group_subscription_association\" \"this\" {\n  count = %d%s\n}\n", count, arguments)
}

func associationsState(who contender, count int) string {
	typeName := "azurerm_management_group_subscription_association"
	instances := make([]string, count)
	for n := range instances {
		group, subscription := armsim.GroupID(fmt.Sprintf("g%d", n%groupCount)), armsim.SubscriptionID(armsim.SubscriptionGUID(n))
		arguments := fmt.Sprintf(`"management_group_id":%q,"subscription_id":%q`, group, subscription)
		instances[n] = fmt.Sprintf(`{"index_key":%d,"schema_version":1,"attributes":{"id":%q,%s}}`, n, group+subscription, arguments)
		if who == floor {
			typeName = "terraform_data"
			value := fmt.Sprintf(`{"value":{%s},"type":["object",{"management_group_id":"string","subscription_id":"string"}]}`, arguments)
			instances[n] = fmt.Sprintf(`{"index_key":%d,"schema_version":0,"attributes":{"id":"%[1]d","input":%s,"output":%[2]s}}`, n, value)
		}
	}
	return stateFile(stateEntry(who, typeName, "this", instances...))
}

func placedStage(b *testing.B, who contender, behaviour armsim.Behaviour, count int) stage {
	b.Helper()
	s := stageOn(b, acctest.Simulated(b, behaviour), who)
	for n := range groupCount {
		s.tenant.AddGroup(fmt.Sprintf("g%d", n), "")
	}
	for n := range count {
		s.tenant.Place(armsim.SubscriptionGUID(n), fmt.Sprintf("g%d", n%groupCount))
	}
	s.WriteFile("terraform.tfstate", associationsState(who, count))
	s.configure(associationsConfig(who, count, 0))
	s.Init()
	return s
}

func BenchmarkUnchangedPlacements(b *testing.B) {
	for _, count := range []int{1, 1000, 10000} {
		contenders := []contender{azscope, azurerm, floor}
		if count == 10000 {
			contenders = []contender{azscope, floor} // The read bucket alone would hold azurerm for over six minutes.
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			compare(b, unchangedAssociations(count), contenders, func(b *testing.B, who contender) func() measurement {
				behaviour := armsim.Azure()
				if who == azurerm {
					// It reads the group for each association. At 60 a minute, which is a guess, a thousand would take over 16 minutes.
					behaviour.GroupCounterWindow = 0
				}
				return placedStage(b, who, behaviour, count).unchangedPlan
			})
		})
	}
}

func BenchmarkOneMove(b *testing.B) {
	compare(b, "Move one subscription, whole apply, on `instant`", []contender{azscope, azurerm}, func(b *testing.B, who contender) func() measurement {
		s, shift := placedStage(b, who, armsim.Instant(), 1), 0
		return func() measurement {
			shift++
			s.configure(associationsConfig(who, 1, shift))
			m, _ := s.run("apply", "-json", "-auto-approve")
			expectShifted(b, s.tenant, 1, shift)
			return m
		}
	})
}

func BenchmarkMassMove(b *testing.B) {
	compare(b, massMove, []contender{azscope}, func(b *testing.B, who contender) func() measurement {
		s, shift := placedStage(b, who, armsim.Azure(), movedAtOnce), 0
		return func() measurement {
			shift++
			s.configure(associationsConfig(who, movedAtOnce, shift))
			s.Plan("-out=saved")
			m, _ := s.run("apply", "-json", "saved")
			expectShifted(b, s.tenant, movedAtOnce, shift)
			return m
		}
	})
}

func expectShifted(b *testing.B, tenant *armsim.Tenant, count, shift int) {
	b.Helper()
	for n := range count {
		if got, want := tenant.ParentOf(armsim.SubscriptionGUID(n)), fmt.Sprintf("g%d", (n+shift)%groupCount); got != want {
			b.Fatalf("subscription %d is in %s, want %s", n, got, want)
		}
	}
}
