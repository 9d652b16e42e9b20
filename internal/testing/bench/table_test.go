package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

type result struct {
	work string
	who  contender
	measurement
}

// results is filled by the benchmarks, which run one at a time.
var results []result

func TestMain(m *testing.M) {
	code := m.Run()
	if len(results) > 0 {
		printTable()
	}
	os.Exit(code)
}

func printTable() {
	fmt.Println("\n| Work | With | Time | Requests | 429s | Provider CPU | Provider peak | Terraform CPU | Terraform peak | Ratios |")
	fmt.Println("| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | --- |")
	previous := ""
	for _, r := range results {
		work := r.work
		if work == previous {
			work = ""
		}
		previous = r.work
		fmt.Printf("| %s | %s | %.2f s | %d | %d | %.2f s | %.0f MiB | %.2f s | %.0f MiB | %s |\n",
			work, r.who, r.elapsed.Seconds(), r.requests, r.throttled, r.providerCPU.Seconds(), r.providerPeak, r.terraformCPU.Seconds(), r.terraformPeak, strings.Join(ratios(r), "; "))
	}
}

func find(work string, who contender) (result, bool) {
	for _, r := range results {
		if r.work == work && r.who == who {
			return r, true
		}
	}
	return result{}, false
}

func ratios(r result) []string {
	if r.who != azscope {
		return nil
	}
	var texts []string
	if peer, ok := find(r.work, azurerm); ok {
		texts = append(texts, fmt.Sprintf("%.1f× faster than azurerm, with %.1f%% of its requests",
			peer.elapsed.Seconds()/r.elapsed.Seconds(), 100*float64(r.requests)/float64(peer.requests)))
	}
	if bare, ok := find(r.work, floor); ok {
		texts = append(texts, fmt.Sprintf("%.1f× the floor", r.elapsed.Seconds()/bare.elapsed.Seconds()))
	}
	if smaller, ok := find(unchangedAssociations(1000), azscope); ok && r.work == unchangedAssociations(10000) {
		texts = append(texts, fmt.Sprintf("%.1f× the provider's CPU and %.1f× its memory for 1000",
			r.providerCPU.Seconds()/smaller.providerCPU.Seconds(), r.providerPeak/smaller.providerPeak))
	}
	if r.work == massMove {
		texts = append(texts, fmt.Sprintf("%.2f× the %s that Azure's limits need", r.elapsed.Seconds()/massMoveNeeds().Seconds(), massMoveNeeds()))
	}
	return texts
}
