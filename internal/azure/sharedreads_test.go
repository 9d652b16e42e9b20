package azure

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
)

func countedListing(name string, fetches *atomic.Int32, err error) Listing[int] {
	return Listing[int]{Name: name, Fetch: func(context.Context) (map[string]int, error) {
		fetches.Add(1)
		return map[string]int{"known": 7}, err
	}}
}

func TestSharedReadsListOnceAfterTheFirstFew(t *testing.T) {
	var reads SharedReads[int]
	var wide, narrow, served atomic.Int32
	listings := []Listing[int]{countedListing("wide", &wide, &Error{Status: 403}), countedListing("narrow", &narrow, nil)}
	for range singleReads {
		if _, ok := reads.Listed(t.Context(), "known", listings...); ok || wide.Load() > 0 {
			t.Fatal("a small configuration listed")
		}
	}
	var readers sync.WaitGroup
	for range 50 {
		readers.Go(func() {
			if value, ok := reads.Listed(t.Context(), "known", listings...); ok && value == 7 {
				served.Add(1)
			}
		})
	}
	readers.Wait()
	if served.Load() != 50 || wide.Load() != 1 || narrow.Load() != 1 {
		t.Errorf("served %d of 50 from %d forbidden and %d narrower listings, want one of each", served.Load(), wide.Load(), narrow.Load())
	}
	if _, ok := reads.Listed(t.Context(), "absent", listings...); ok {
		t.Error("an object that no listing holds was not left to a single read")
	}
}

func TestSharedReadsDoNotListAScopeForOneObject(t *testing.T) {
	var reads SharedReads[int]
	var fetches atomic.Int32
	for scope := range 50 {
		reads.Listed(t.Context(), "known", countedListing(strconv.Itoa(scope), &fetches, nil))
	}
	if fetches.Load() != 0 {
		t.Errorf("made %d listings", fetches.Load())
	}
}

func TestMemoKeepsAValueButNotAFailure(t *testing.T) {
	var memo Memo[string, int]
	fetches := 0
	fetch := func(context.Context) (int, error) {
		if fetches++; fetches == 1 {
			return 0, errStillThere
		}
		return fetches, nil
	}
	if _, err := memo.Get(t.Context(), "k", fetch); !errors.Is(err, errStillThere) {
		t.Fatalf("got %v", err)
	}
	for range 2 {
		if value, err := memo.Get(t.Context(), "k", fetch); value != 2 || err != nil {
			t.Errorf("got %d, %v; want the second fetch's value", value, err)
		}
	}
}
