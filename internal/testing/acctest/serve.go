package acctest

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"

	"github.com/azscope/terraform-provider-azscope/internal/provider"
)

// Env is the environment that the provider sees, in place of the test process's own.
type Env map[string]string

func (e Env) get(name string) string { return e[name] }

func newServer(env Env) (tfprotov5.ProviderServer, error) {
	return provider.NewServer(context.Background(), providerVersion, env.get)
}

// serveInProcess runs the provider inside the test, under the race detector, until stop is called. It returns the
// value of TF_REATTACH_PROVIDERS that leads Terraform to it.
func serveInProcess(t testing.TB, env Env) (reattach string, stop func()) {
	t.Helper()
	server, err := newServer(env)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	listening, closed, failed := make(chan *plugin.ReattachConfig), make(chan struct{}), make(chan error, 1)
	go func() {
		failed <- tf5server.Serve(provider.Address, func() tfprotov5.ProviderServer { return server },
			tf5server.WithDebug(ctx, listening, closed), tf5server.WithGoPluginLogger(hclog.NewNullLogger()), tf5server.WithoutLogStderrOverride())
	}()
	stop = func() {
		cancel()
		<-closed
	}

	var config *plugin.ReattachConfig
	select {
	case config = <-listening:
	case err := <-failed:
		t.Fatalf("serving the provider: %v", err)
	}
	encoded, err := json.Marshal(tfexec.ReattachInfo{provider.Address: {
		Protocol:        string(config.Protocol),
		ProtocolVersion: config.ProtocolVersion,
		Pid:             config.Pid,
		Test:            true,
		Addr:            tfexec.ReattachConfigAddr{Network: config.Addr.Network(), String: config.Addr.String()},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded), stop
}
