package policyjson

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// versionForm covers versions, such as 1.2.0-preview, and the pins that select among them, such as 1.*.*.
var versionForm = regexp.MustCompile(`^(\d+)\.(\d+|\*)\.(\d+|\*)(-[A-Za-z]+)?$`)

// CheckPin says why the text cannot select a version of a definition, if it cannot.
func CheckPin(pin string) error {
	if !versionForm.MatchString(pin) {
		return fmt.Errorf("%q is not a version such as 1.*.*, 1.2.* or 1.*.*-preview", pin)
	}
	return nil
}

// Unpinned returns what Azure stamps for a pin's major version when nothing is pinned: 1.*.* for 1.2.*.
func Unpinned(pin string) string { return versionForm.ReplaceAllString(pin, "$1.*.*$4") }

// NewestVersion returns the newest of the versions that the pin selects, or "" if it selects none.
func NewestVersion(pin string, versions []string) string {
	wanted := versionNumbers(pin)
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
