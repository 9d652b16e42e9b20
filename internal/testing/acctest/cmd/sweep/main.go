// Command sweep deletes what interrupted acceptance tests left under AZSCOPE_TEST_PARENT_GROUP and in
// AZSCOPE_TEST_SUBSCRIPTION.
package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/provider"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func main() {
	if err := sweep(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func sweep() error {
	if err := provider.QuietUnlessLogging(); err != nil {
		return err
	}
	parent, subscription, err := acctest.RealSite()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	defer cancel()
	deleted, err := acctest.Sweep(ctx, os.Getenv, parent, subscription)
	for _, id := range deleted {
		fmt.Println(id)
	}
	fmt.Printf("Deleted %d objects.\n", len(deleted))
	return err
}
