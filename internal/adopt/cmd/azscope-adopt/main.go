// Command azscope-adopt hands a root module's azurerm governance resources to azscope, with override files. It needs no
// credentials, and never reads or writes state.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/azscope/terraform-provider-azscope/internal/adopt"
	"github.com/azscope/terraform-provider-azscope/internal/adopt/tfconfig"
	"github.com/azscope/terraform-provider-azscope/internal/provider"
)

func main() {
	if err := run(".", os.Getenv("TF_DATA_DIR"), os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "azscope-adopt:", err)
		os.Exit(1)
	}
}

func run(dir, dataDir string, args []string, stdout io.Writer) error {
	options := adopt.Options{Dir: dir, DataDir: dataDir, CLIs: tfconfig.CLIs}
	flags := flag.NewFlagSet("azscope-adopt", flag.ContinueOnError)
	flags.SetOutput(io.Discard) // Its own report would repeat the error.
	check := flags.Bool("check", false, "write nothing, and fail if a block is not adopted or a file is out of date")
	flags.BoolVar(&options.Undo, "undo", false, "remove the files that azscope-adopt wrote")
	flags.Func("cli", "`terraform or tofu`; needed only where the two would read the configuration differently", func(name string) error {
		i := slices.IndexFunc(tfconfig.CLIs, func(cli tfconfig.CLI) bool { return strings.EqualFold(cli.Name, name) })
		if i < 0 {
			return errors.New("use terraform or tofu")
		}
		options.CLIs = tfconfig.CLIs[i : i+1]
		return nil
	})
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintln(stdout, "Run azscope-adopt in a root module, after init, to hand its azurerm governance resources to azscope.")
		flags.SetOutput(stdout)
		flags.PrintDefaults()
		return nil
	case err != nil:
		return fmt.Errorf("%w; -help lists the flags", err)
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; run it in the root module's folder", flags.Arg(0))
	case *check && options.Undo:
		return errors.New("give -check or -undo, not both")
	}

	var err error
	if options.Azscope, err = describeProvider(); err != nil {
		return err
	}
	plan, err := adopt.NewPlan(options)
	if err == nil && *check {
		return reportCheck(stdout, plan)
	}
	if err == nil {
		err = plan.Apply()
	}
	switch {
	case errors.Is(err, adopt.ErrPartlyWritten):
		return err
	case err != nil:
		return fmt.Errorf("stopped, with no file changed:\n%w", err)
	case options.Undo:
		reportUndo(stdout, plan)
	default:
		reportAdoption(stdout, plan)
	}
	return nil
}

// describeProvider asks the provider itself, so that the two never disagree on a type or an argument.
func describeProvider() (adopt.Azscope, error) {
	server, err := provider.NewServer(context.Background(), "", func(string) string { return "" })
	if err != nil {
		return adopt.Azscope{}, err
	}
	schema, err := server.GetProviderSchema(context.Background(), &tfprotov5.GetProviderSchemaRequest{})
	return adopt.Azscope{Source: provider.Address, Schema: schema, NoEffect: provider.ArgumentsWithNoEffect()}, err
}
