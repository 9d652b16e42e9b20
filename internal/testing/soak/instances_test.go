package soak

import (
	"fmt"
	"slices"
	"strings"
)

// layout is how a configuration writes several resources of one type.
type layout string

const (
	separateBlocks layout = "separate blocks"
	countList      layout = "count"
	forEachMap     layout = "for_each"
)

// instances are the resources of one type, in order.
type instances[T comparable] struct {
	typeName string
	layout   layout
	// block names the one block of a count list or a for_each map.
	block string
	// keys[i] is the for_each key of items[i], or the name of its own block. A count list ignores it.
	keys  []string
	items []*T
}

func newInstances[T comparable](s *sequence, kind string) *instances[T] {
	return &instances[T]{typeName: s.typeName(kind), layout: pick(s, []layout{separateBlocks, countList, countList, forEachMap}), block: "all"}
}

func (in *instances[T]) clone() *instances[T] {
	copied := *in
	copied.keys, copied.items = slices.Clone(in.keys), nil
	for _, item := range in.items {
		copied.items = append(copied.items, new(*item))
	}
	return &copied
}

func (in *instances[T]) address(i int) string {
	switch in.layout {
	case countList:
		return fmt.Sprintf("%s.%s[%d]", in.typeName, in.block, i)
	case forEachMap:
		return fmt.Sprintf("%s.%s[%q]", in.typeName, in.block, in.keys[i])
	default:
		return in.typeName + "." + in.keys[i]
	}
}

func (in *instances[T]) byAddress() map[string]*T {
	items := map[string]*T{}
	for i, item := range in.items {
		items[in.address(i)] = item
	}
	return items
}

// add puts an item first half the time, which in a count list passes every other item to the next resource.
func (in *instances[T]) add(s *sequence, item T) {
	i := pick(s, []int{0, len(in.items)})
	in.keys, in.items = slices.Insert(in.keys, i, s.freshName("k")), slices.Insert(in.items, i, &item)
}

func (in *instances[T]) removeIf(unwanted func(*T) bool) {
	for i, item := range slices.Backward(in.items) {
		if unwanted(item) {
			in.keys, in.items = slices.Delete(in.keys, i, i+1), slices.Delete(in.items, i, i+1)
		}
	}
}

func (in *instances[T]) remove(item *T) { in.removeIf(func(other *T) bool { return other == item }) }

// reorder leaves the keys where they are, so that in any layout resources exchange their objects.
func (in *instances[T]) reorder(s *sequence) {
	s.random.Shuffle(len(in.items), func(i, j int) { in.items[i], in.items[j] = in.items[j], in.items[i] })
}

// rename writes no moved block, so Terraform destroys resources and creates others.
func (in *instances[T]) rename(s *sequence) {
	if in.layout == countList {
		in.block = s.freshName("all")
		return
	}
	for i := range in.keys {
		if s.oneIn(2) {
			in.keys[i] = s.freshName("k")
		}
	}
}

// write fills each %s in a block's body with one of the expressions that an item gives.
func (in *instances[T]) write(text *strings.Builder, body string, expressions func(*T) []string) {
	if len(in.items) == 0 {
		return
	}
	if in.layout == separateBlocks {
		for i, item := range in.items {
			writeBlock(text, in.typeName, in.keys[i], fill(body, expressions(item)))
		}
		return
	}
	repeat, choose := fmt.Sprint("count = ", len(in.items)), "[%s][count.index]"
	if in.layout == forEachMap {
		repeat, choose = "for_each = toset("+quotedList(in.keys)+")", "{ %s }[each.key]"
	}
	var chosen []string
	for column := range expressions(in.items[0]) {
		var choices []string
		for i, item := range in.items {
			choice := expressions(item)[column]
			if in.layout == forEachMap {
				choice = in.keys[i] + " = " + choice
			}
			choices = append(choices, choice)
		}
		chosen = append(chosen, fmt.Sprintf(choose, strings.Join(choices, ", ")))
	}
	writeBlock(text, in.typeName, in.block, repeat+"\n"+fill(body, chosen))
}

func fill(body string, expressions []string) string {
	for _, expression := range expressions {
		body = strings.Replace(body, "%s", expression, 1)
	}
	return body
}
