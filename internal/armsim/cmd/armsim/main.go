// Command armsim serves a simulated Azure tenant on loopback until it is interrupted. Once it listens, it prints the
// environment that points a provider at it, as shell export lines.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "armsim:", err)
		os.Exit(1)
	}
}

var profiles = map[string]func() armsim.Behaviour{"instant": armsim.Instant, "azure": armsim.Azure, "hostile": armsim.Hostile}

var clouds = map[string]armsim.Cloud{"public": armsim.Public, "usgovernment": armsim.USGovernment, "china": armsim.China}

type options struct {
	behaviour                armsim.Behaviour
	port                     int
	tls, foundingCase, quiet bool
	seed, state, envFile     string
	roles, aliases           string
	builtIns                 []string
}

func parse(args []string, stderr io.Writer) (options, error) {
	var o options
	flags := flag.NewFlagSet("armsim", flag.ContinueOnError)
	flags.SetOutput(io.Discard) // Its own report would repeat the error, and bury it under the list of flags.
	profile := flags.String("profile", "instant", "how the tenant behaves: instant, azure or hostile")
	cloud := flags.String("cloud", "public", "whose name and API versions it has: public, usgovernment or china")
	flags.IntVar(&o.port, "port", 0, "the port on 127.0.0.1; 0 picks a free one")
	flags.BoolVar(&o.tls, "tls", false, "serve HTTPS with a new certificate, as azurerm requires")
	flags.BoolVar(&o.foundingCase, "founding-case", false, "seed what make demo uses: groups A, A1 and A2, and a custom role that allows only a direct move")
	flags.StringVar(&o.seed, "seed", "", "seed the objects in this JSON `file`")
	flags.StringVar(&o.state, "state", "", "seed the objects in this Terraform state `file` of azurerm")
	flags.Func("built-ins", "load built-in policies from this `path`: a file of JSON objects, or a folder such as a clone of Azure/azure-policy; may be repeated", func(file string) error {
		o.builtIns = append(o.builtIns, file)
		return nil
	})
	flags.StringVar(&o.roles, "roles", "", "load the roles in this `file`, which az role definition list wrote")
	flags.StringVar(&o.aliases, "aliases", "", "serve the policy aliases in this `file`, as azscope_policy_aliases gives them")
	flags.StringVar(&o.envFile, "env-file", "", "also write the environment to this `file`, which exists only while the tenant listens")
	flags.BoolVar(&o.quiet, "quiet", false, "do not log requests to standard error")
	if err := flags.Parse(args); err != nil {
		if errors.Is(err, flag.ErrHelp) {
			flags.SetOutput(stderr)
			flags.Usage()
		}
		return o, fmt.Errorf("%w; -help lists the flags", err)
	}
	if flags.NArg() > 0 {
		return o, fmt.Errorf("unexpected argument %q; -help lists the flags", flags.Arg(0))
	}
	behaviour, known := profiles[strings.ToLower(*profile)]
	if !known {
		return o, fmt.Errorf("there is no profile %q; use instant, azure or hostile", *profile)
	}
	o.behaviour = behaviour()
	if o.behaviour.Cloud, known = clouds[strings.ToLower(*cloud)]; !known {
		return o, fmt.Errorf("there is no cloud %q; use public, usgovernment or china", *cloud)
	}
	return o, nil
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	o, err := parse(args, stderr)
	if err != nil {
		return err
	}
	plainPort := o.port
	if o.tls {
		plainPort = 0
	}
	tenant, err := armsim.StartOn(plainPort, o.behaviour)
	if err != nil {
		return err
	}
	defer tenant.Close()
	if err := seed(tenant, o); err != nil {
		return err
	}
	if !o.quiet {
		tenant.Watch(func(r armsim.Request) {
			fmt.Fprintln(stderr, strings.TrimSpace(fmt.Sprint(r, " ", r.Status, " ", r.Code)))
		})
	}

	env := tenant.Env()
	if o.tls {
		dir, err := os.MkdirTemp("", "armsim")
		if err != nil {
			return fmt.Errorf("making a folder for the certificate: %w", err)
		}
		defer os.RemoveAll(dir)
		if env, err = tenant.TLSEnvOn(o.port, dir); err != nil {
			return err
		}
	}
	env["ARMSIM_URL"] = tenant.URL()
	if o.envFile != "" {
		if err := publish(o.envFile, exports(env)); err != nil {
			return fmt.Errorf("writing the environment: %w", err)
		}
		defer os.Remove(o.envFile)
	}
	fmt.Fprint(stdout, exports(env))
	<-ctx.Done()
	return nil
}

func seed(tenant *armsim.Tenant, o options) error {
	if err := tenant.LoadBuiltIns(o.builtIns...); err != nil {
		return err
	}
	if err := seedFrom(o.roles, tenant.SeedRoleList); err != nil {
		return err
	}
	if err := seedFrom(o.aliases, tenant.LoadAliases); err != nil {
		return err
	}
	if o.foundingCase {
		tenant.SeedFoundingCase()
	}
	if err := seedFrom(o.seed, tenant.Seed); err != nil {
		return err
	}
	return seedFrom(o.state, tenant.SeedEstate)
}

func seedFrom(file string, add func([]byte) error) error {
	if file == "" {
		return nil
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if err := add(content); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

func exports(env map[string]string) string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(env)) {
		fmt.Fprintf(&lines, "export %s='%s'\n", name, strings.ReplaceAll(env[name], "'", `'\''`))
	}
	return lines.String()
}

// publish makes the file appear whole, since scripts wait for it.
func publish(file, content string) error {
	partial := file + ".partial"
	if err := os.WriteFile(partial, []byte(content), 0o600); err != nil {
		return err
	}
	return os.Rename(partial, file)
}
