package policyrule

import (
	"regexp"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

var countName = regexp.MustCompile(`^[A-Za-z0-9]*$`)

func (c *checker) checkCount(n *count, around []*count) {
	if n.ofField {
		c.checkFieldCount(n)
		return
	}
	if c.valueCounts++; c.valueCounts == maxValueCounts+1 {
		c.problems.errorf(n.at, "The rule has more than the %d value counts that Azure allows.", maxValueCounts)
	}
	if kind, is := c.kindOnSaving(n.subject); kind == policyjson.Absent {
		c.checkResult(n.subject, "A value count", policyjson.Array)
	} else if kind != policyjson.Array {
		c.problems.errorf(n.subject.at, "A value count takes an array, but %s", is)
	}
	if !countName.MatchString(n.name) {
		c.problems.warnf(n.at.key(nameField), "A count's name may have only English letters and digits.")
	} else if n.name == "" && len(around) > 0 {
		c.problems.warnf(n.at, "A value count inside another count needs a name.")
	}
	own := len(n.subject.value.Items())
	iterations := own
	for _, outer := range around {
		if outer.subject != nil {
			iterations = min(iterations*max(1, len(outer.subject.value.Items())), maxIterations+1)
		}
	}
	if iterations > maxIterations { // The documentation does not say how Azure adds up nested counts.
		c.problems.add(n.subject.at, own <= maxIterations, "Azure allows a value count %d iterations, including those of the counts around it.", maxIterations)
	}
}

func (c *checker) checkFieldCount(n *count) {
	if n.field == nil {
		return
	}
	c.checkField(n.field, n.subject.at)
	if !strings.HasSuffix(n.field.name, everyMember) {
		c.problems.warnf(n.subject.at, "A field count takes an alias that ends with %s.", everyMember)
	}
	key := fold(n.field.name)
	if c.fieldCounts[key]++; c.fieldCounts[key] == maxCountsPerArray+1 {
		c.problems.errorf(n.at, "The rule counts this array more than the %d times that Azure allows.", maxCountsPerArray)
	}
}

func (c *checker) checkCurrent(x *expression, at *place, around []*count) {
	name, named := x.nameGivenTo("current")
	switch {
	case len(x.args) == 0 && len(around) > 1:
		c.problems.warnf(at, "Inside nested counts, current() needs the name of the one that it means.")
	case named && !slices.ContainsFunc(around, func(n *count) bool { return n.serves(name) }):
		var names []string
		for _, n := range around {
			if n.field != nil {
				names = append(names, n.field.name)
			} else if !n.ofField {
				names = append(names, n.indexName())
			}
		}
		c.problems.warnf(at, "current(%s) is inside no count of that name.%s", quote(name), nearest(abridge(name), names))
	case strings.Contains(name, "/"):
		c.checkField(parseField(name), at)
	}
}
