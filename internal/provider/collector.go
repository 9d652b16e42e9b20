package provider

// ballast is never touched, so it takes no memory, but the garbage collector counts it as live. Without it the small
// heap of a plan is collected hundreds of times. A higher GOGC would do as well there, and multiply a large heap too.
var ballast []byte //nolint:unused // Holding it is its use.

// CollectLessOften trades about 24 MiB of memory for less time spent on garbage.
func CollectLessOften() { ballast = make([]byte, 24<<20) }
