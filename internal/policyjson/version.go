package policyjson

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// versionForm covers versions, such as 1.2.0-preview, and the selectors that select among them, such as 1.*.*.
var versionForm = regexp.MustCompile(`^(\d+)\.(\d+|\*)\.(\d+|\*)(-[A-Za-z]+)?$`)

// CheckVersion says why the text cannot select a version of a definition, if it cannot.
func CheckVersion(selector string) error {
	if !versionForm.MatchString(selector) {
		return fmt.Errorf("%q is not a version such as 1.*.*, 1.2.* or 1.*.*-preview", selector)
	}
	return nil
}

// MajorVersionOf returns what Azure stamps for a selector's major version when no version is given: 1.*.* for 1.2.*.
func MajorVersionOf(selector string) string {
	return versionForm.ReplaceAllString(selector, "$1.*.*$4")
}

// NewestVersion returns the newest of the versions that the selector selects, or "" if it selects none.
func NewestVersion(selector string, versions []string) string {
	wanted := versionNumbers(selector)
	var newest string
	for _, version := range versions {
		numbers := versionNumbers(version)
		selected := wanted != nil && slices.EqualFunc(wanted, numbers, func(w, n int) bool { return w == anyNumber || w == n })
		if selected && slices.Compare(numbers, versionNumbers(newest)) > 0 {
			newest = version
		}
	}
	return newest
}

const anyNumber = -1

func versionNumbers(version string) []int {
	match := versionForm.FindStringSubmatch(version)
	if match == nil {
		return nil
	}
	numbers := make([]int, 3)
	for i, part := range match[1:4] {
		number, err := strconv.Atoi(part)
		if err != nil {
			number = anyNumber
		}
		numbers[i] = number
	}
	return numbers
}
