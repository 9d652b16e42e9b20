package armsim

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/url"
	"strconv"
)

const (
	largestPage  = 1000
	keptListings = 1024
)

// listings keeps the recent results that have further pages, so that a page costs no more than its size.
type listings struct {
	count int
	open  map[int]*listing
}

type listing struct {
	number int
	owner  string // the caller and path that its links work for
	length int
	page   func(from, to int, link string) any
}

// pageBody leaves the link out of a last page.
type pageBody[W any] struct {
	Value      []W    `json:"value"`
	NextLink   string `json:"nextLink,omitempty"`
	AtNextLink string `json:"@nextLink,omitempty"`
	Count      *int   `json:"count,omitempty"`
}

// paged answers with the first page of items. Each adjustment may change a page's envelope.
func paged[T, W any](c *call, items []T, render func(T) W, adjustments ...func(*pageBody[W])) *reply {
	return c.pageOf(&listing{
		owner:  c.Caller + fold(c.Path),
		length: len(items),
		page: func(from, to int, link string) any {
			body := pageBody[W]{Value: mapped(items[from:to], render), NextLink: link}
			for _, adjust := range adjustments {
				adjust(&body)
			}
			return body
		},
	}, 0)
}

func (c *call) nextPage(position string) *reply {
	var number, from int
	_, err := fmt.Sscanf(position, "%d+%d==", &number, &from)
	l := c.tenant.listings.open[number]
	if err != nil || l == nil || l.owner != c.Caller+fold(c.Path) || from < 0 || from > l.length {
		return invalid("InvalidSkipToken", "The skip token '%s' is invalid or has expired.", position)
	}
	return c.pageOf(l, from)
}

func (c *call) pageOf(l *listing, from int) *reply {
	top := cmp.Or(c.top, math.MaxInt)
	if text := c.Query.Get("$top"); text != "" {
		var err error
		if top, err = strconv.Atoi(text); err != nil || top < 1 || top > largestPage {
			return invalid("InvalidTopParameter", "The value '%s' of $top must be between 1 and %d.", text, largestPage)
		}
	}
	size := min(cmp.Or(c.behaviour.PageSize, largestPage), top)
	if c.outOfBand || from+size >= l.length {
		return ok(l.page(from, l.length, ""))
	}
	c.tenant.listings.keep(l)
	query := maps.Clone(c.Query)
	// Like Azure's base64 tokens, this one breaks if a client escapes it twice or not at all.
	query.Set("$skiptoken", fmt.Sprintf("%d+%d==", l.number, from+size))
	next := url.URL{Path: c.Path, RawQuery: query.Encode()}
	return ok(l.page(from, from+size, c.origin+next.String()))
}

func (ls *listings) keep(l *listing) {
	if l.number != 0 {
		return
	}
	if ls.open == nil {
		ls.open = map[int]*listing{}
	}
	ls.count++
	l.number = ls.count
	ls.open[l.number] = l
	delete(ls.open, l.number-keptListings)
}
