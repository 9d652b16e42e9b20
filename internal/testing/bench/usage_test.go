package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// usage is read from /proc, so it is zero off Linux. getrusage cannot tell the provider from Terraform.
type usage struct {
	providerCPU, terraformCPU   time.Duration
	providerPeak, terraformPeak mebibytes
}

type mebibytes float64

// watch samples Terraform and the provider processes that it starts, until stop is called.
func watch(terraform int) (stop func() usage) {
	stopping, final := make(chan struct{}), make(chan usage)
	go func() {
		var seen usage
		cpu := map[int]time.Duration{}
		for {
			select {
			case <-stopping:
				for _, spent := range cpu {
					seen.providerCPU += spent
				}
				final <- seen
				return
			case <-time.After(25 * time.Millisecond):
			}
			seen.terraformPeak = max(seen.terraformPeak, peakOf(terraform))
			seen.terraformCPU = max(seen.terraformCPU, cpuOf(terraform))
			for _, provider := range childrenOf(terraform) {
				if name := readProc(provider, "comm"); strings.HasPrefix(name, "terraform-prov") {
					seen.providerPeak = max(seen.providerPeak, peakOf(provider))
					cpu[provider] = max(cpu[provider], cpuOf(provider))
				}
			}
		}
	}()
	return func() usage {
		close(stopping)
		return <-final
	}
}

// readProc is empty for a process that has ended.
func readProc(pid int, name string) string {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(content)
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func childrenOf(pid int) []int {
	var children []int
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", pid))
	for _, thread := range threads {
		for _, child := range strings.Fields(readProc(pid, "task/"+filepath.Base(thread)+"/children")) {
			children = append(children, number(child))
		}
	}
	return children
}

func peakOf(pid int) mebibytes {
	_, rest, _ := strings.Cut(readProc(pid, "status"), "VmHWM:")
	kibibytes, _, _ := strings.Cut(rest, "kB")
	return mebibytes(number(strings.TrimSpace(kibibytes))) / 1024
}

func cpuOf(pid int) time.Duration {
	const userField, systemField, tick = 13, 14, 10 * time.Millisecond
	fields := strings.Fields(readProc(pid, "stat"))
	if len(fields) <= systemField {
		return 0
	}
	return time.Duration(number(fields[userField])+number(fields[systemField])) * tick
}
