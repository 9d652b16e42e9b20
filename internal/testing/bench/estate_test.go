package bench

import (
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// azurerm is left out: its fixed sleeps alone would add five minutes.
func BenchmarkBuildEstate(b *testing.B) {
	compare(b, "Build the 13-resource estate from nothing, on `instant`", []contender{azscope}, func(b *testing.B, who contender) func() measurement {
		return func() measurement {
			s := stageOn(b, acctest.Simulated(b, armsim.Instant()), who)
			s.configure(acctest.Estate(b))
			s.Init()
			m, _ := s.run("apply", "-json", "-auto-approve")
			return m
		}
	})
}
