package policy

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

const previewSuffix = "-preview"

var versionPattern = regexp.MustCompile(`^([0-9]+\.)(?:([0-9]+)|\*)(?:\.\*)?(` + previewSuffix + `)?$`)

// versionNumbers gives nil for what is no version.
func versionNumbers(version string) []int {
	release, _, _ := strings.Cut(version, "-")
	var numbers []int
	for part := range strings.SplitSeq(release, ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		numbers = append(numbers, number)
	}
	if len(numbers) != 3 {
		return nil
	}
	return numbers
}

// selectVersion finds the newest version that fits a pattern such as 1.*.*, and its content if that is known. Only a
// pattern that ends in -preview fits a preview.
func (p *policy) selectVersion(pattern string) (version string, content *policy) {
	parts, history := versionPattern.FindStringSubmatch(arm.Fold(pattern)), p.history()
	if parts == nil {
		return "", nil
	}
	prefix := parts[1]
	if minor := parts[2]; minor != "" {
		prefix += minor + "."
	}
	for _, version := range newestFirst(history) {
		if strings.HasPrefix(version, prefix) && (parts[3] != "" || !strings.HasSuffix(version, previewSuffix)) {
			return version, history[version]
		}
	}
	return "", nil
}

// holds reports whether the stored set or assignment already refers to a definition by that pattern.
func (d *draft) holds(id, pattern string) bool {
	if d.existing == nil {
		return false
	}
	stored := d.existing.properties()
	return slices.ContainsFunc(append(stored.Children("policyDefinitions"), stored), func(reference rawjson.Object) bool {
		return strings.EqualFold(reference.Text("policyDefinitionId"), id) && reference.Text("definitionVersion") == pattern
	})
}

// defaultVersionPattern is what Azure fills in for an omitted definitionVersion.
func (c *call) defaultVersionPattern(target *policy) string {
	major, _, _ := strings.Cut(target.version, ".")
	if c.Behaviour.PreviewVersionStamp && strings.HasSuffix(arm.Fold(target.version), previewSuffix) {
		return major + ".*.*" + previewSuffix
	}
	return major + ".*.*"
}
