package policyjson

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// selectorForm is how an assignment or a reference selects among versions. It cannot name a patch.
	selectorForm = regexp.MustCompile(`(?i)^(\d+)\.(\d+|\*)(?:\.\*)?(-preview)?$`)
	// versionForm is a version that a definition or set has, such as 1.2.0-preview.
	versionForm = regexp.MustCompile(`^(\d+)\.(\d+)\.(\d+)(-\w+)?$`)
)

// CheckVersion says why the text cannot select a version of a definition, if it cannot.
func CheckVersion(selector string) error {
	switch wildcard := versionForm.ReplaceAllString(selector, "$1.$2.*$4"); {
	case selectorForm.MatchString(selector):
		return nil
	case selectorForm.MatchString(wildcard):
		return fmt.Errorf("%q names a patch, and Azure always takes the newest one: write %s", selector, wildcard)
	}
	return fmt.Errorf("%q is not a version such as 1.*.*, 1.2.* or 1.*.*-preview", selector)
}

// VersionKey returns a text that the spellings of one selector share: 1.2 is 1.2.*.
func VersionKey(selector string) string {
	return selectorForm.ReplaceAllString(strings.ToLower(selector), "$1.$2.*$3")
}

// MajorVersionOf returns what Azure stamps for a selector's major version when no version is given: 1.*.* for 1.2.*.
func MajorVersionOf(selector string) string {
	return selectorForm.ReplaceAllString(selector, "$1.*.*$3")
}

// NewestVersion returns the newest of the versions that the selector selects, or "" if it selects none. A selector that
// ends in -preview takes previews and releases alike, and any other takes no preview.
func NewestVersion(selector string, versions []string) string {
	wanted := selectorForm.FindStringSubmatch(selector)
	var newest string
	for _, version := range versions {
		parts := versionForm.FindStringSubmatch(version)
		if wanted == nil || parts == nil || isPreview(version) && !isPreview(selector) || wanted[1] != parts[1] || wanted[2] != "*" && wanted[2] != parts[2] {
			continue
		}
		if order := slices.Compare(versionNumbers(version), versionNumbers(newest)); order > 0 || order == 0 && isPreview(newest) {
			newest = version
		}
	}
	return newest
}

func isPreview(version string) bool { return strings.HasSuffix(strings.ToLower(version), "-preview") }

func versionNumbers(version string) (numbers []int) {
	if match := versionForm.FindStringSubmatch(version); match != nil {
		for _, part := range match[1:4] {
			number, _ := strconv.Atoi(part) // One that overflows comes back as the largest.
			numbers = append(numbers, number)
		}
	}
	return numbers
}
