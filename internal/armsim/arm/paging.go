package arm

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/url"
	"strconv"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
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

// PageBody leaves the link out of a last page.
type PageBody[W any] struct {
	Value      []W    `json:"value"`
	NextLink   string `json:"nextLink,omitempty"`
	AtNextLink string `json:"@nextLink,omitempty"`
	Count      *int   `json:"count,omitempty"`
}

// Paged answers with the first page of items. Each adjustment may change a page's envelope.
func Paged[T, W any](c *Call, items []T, render func(T) W, adjustments ...func(*PageBody[W])) *Reply {
	return c.pageOf(&listing{
		owner:  c.Caller + Fold(c.Path),
		length: len(items),
		page: func(from, to int, link string) any {
			body := PageBody[W]{Value: lists.Map(items[from:to], render), NextLink: link}
			for _, adjust := range adjustments {
				adjust(&body)
			}
			return body
		},
	}, 0)
}

func (c *Call) nextPage(position string) *Reply {
	var number, from int
	_, err := fmt.Sscanf(position, "%d+%d==", &number, &from)
	l := c.listings.open[number]
	if err != nil || l == nil || l.owner != c.Caller+Fold(c.Path) || from < 0 || from > l.length {
		return Invalid("InvalidSkipToken", "The skip token '%s' is invalid or has expired.", position)
	}
	return c.pageOf(l, from)
}

func (c *Call) pageOf(l *listing, from int) *Reply {
	top := cmp.Or(c.top, math.MaxInt)
	if text := c.Query.Get("$top"); text != "" {
		var err error
		if top, err = strconv.Atoi(text); err != nil || top < 1 || top > largestPage {
			return Invalid("InvalidTopParameter", "The value '%s' of $top must be between 1 and %d.", text, largestPage)
		}
	}
	size := min(cmp.Or(c.Behaviour.PageSize, largestPage), top)
	if c.outOfBand || from+size >= l.length {
		return OK(l.page(from, l.length, ""))
	}
	c.listings.keep(l)
	query := maps.Clone(c.Query)
	// Like Azure's base64 tokens, this one breaks if a client escapes it twice or not at all.
	query.Set("$skiptoken", fmt.Sprintf("%d+%d==", l.number, from+size))
	next := url.URL{Path: c.Path, RawQuery: query.Encode()}
	return OK(l.page(from, from+size, c.Origin+next.String()))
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
