// terraform-provider-azscope manages Azure's governance layer from Terraform and OpenTofu.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"

	"github.com/azscope/terraform-provider-azscope/internal/provider"
)

// version is stamped in by the build.
var version = "dev"

func main() {
	debug := flag.Bool("debug", false, "wait for Terraform to attach, for use under a debugger")
	flag.Parse()
	if err := serve(*debug); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve(debug bool) error {
	provider.CollectLessOften()
	var options []tf5server.ServeOpt
	if debug {
		options = append(options, tf5server.WithManagedDebug())
	} else if err := provider.QuietUnlessLogging(); err != nil {
		return err
	}
	server, err := provider.NewServer(context.Background(), version, os.Getenv)
	if err != nil {
		return err
	}
	return tf5server.Serve(provider.Address, func() tfprotov5.ProviderServer { return server }, options...)
}
