package armsim_test

import (
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestVersionPatterns(t *testing.T) {
	c := start(t, armsim.Instant())
	const invalid = "InvalidCreatePolicyAssignmentRequest"
	pinned := func(id, pattern string) string { return assignment(id, `"definitionVersion":"`+pattern+`"`) }
	for pattern, want := range map[string]string{"2.*": "2.0.1", "1.0": "1.0.0", "1.*-preview": "1.0.0"} {
		c.put(someAssignment, pinned(armsim.VersionedPolicy, pattern)).is(201).has("properties.definitionVersion", pattern)
		c.get(someAssignment+"?$expand=EffectiveDefinitionVersion").has("properties.effectiveDefinitionVersion", want)
	}
	c.put(someAssignment, pinned(armsim.VersionedPolicy, "2.0.1")).refused(400, invalid, "have the form")
	c.delete(someAssignment).is(200)

	c.put(someAssignment, pinned(armsim.PreviewPolicy, "1.*.*")).refused(400, invalid, "no version '1.*.*'")
	c.put(someAssignment, assignment(armsim.PreviewPolicy, "")).is(201).has("properties.definitionVersion", "1.*.*")
	c.put(someAssignment, pinned(armsim.PreviewPolicy, "1.*.*")).is(201)
	c.get(armsim.PreviewPolicy + "/versions/1.0.0-preview").is(400)
	c.get(armsim.PreviewPolicy+"/versions").has("value.*.properties.version", "1.0.0-preview")
}
