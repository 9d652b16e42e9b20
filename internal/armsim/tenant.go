package armsim

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// What every fresh tenant holds.
const (
	// TenantID is also the root management group's name.
	TenantID = "7e4a4700-0000-4000-8000-000000000001"
	// DefaultSubscription is SubscriptionGUID(0).
	DefaultSubscription = "00000000-5ab5-4c00-8000-00000000abcd"
	// CallerID is the object ID of the default caller, a service principal that is Owner at the root group.
	CallerID = "ca11e400-0000-4000-8000-000000000002"
	// ClientID and ClientSecret sign the default caller in.
	ClientID     = "c11e0700-0000-4000-8000-000000000004"
	ClientSecret = "simulated-client-secret"
	// PrincipalID is a directory group that holds no role.
	PrincipalID = "9a1d0000-0000-4000-8000-000000000003"
	// OtherCallerID is a user that holds no role, for changes made out of band.
	OtherCallerID = "07e40000-0000-4000-8000-000000000005"
)

// SubscriptionGUID names the nth subscription. A fresh tenant has 0 and 1, under the root.
func SubscriptionGUID(n int) string { return fmt.Sprintf("%08d-5ab5-4c00-8000-00000000abcd", n) }

// Tenant is one simulated tenant, listening on loopback. Its methods are safe for concurrent use. Those that seed it
// panic when given an object that does not exist, which is a mistake in the test.
type Tenant struct {
	url    string
	server *http.Server
	closed chan struct{}

	mu        sync.Mutex
	behaviour Behaviour
	store     *store
	signIn    signIn
	throttle  throttle
	faults    faults
	listings  listings
	log       []Request
	unrouted  []Request
	watchers  []func(Request)
	secure    *secureEndpoint
}

// Start serves a fresh tenant on a free loopback port.
func Start(behaviour Behaviour) (*Tenant, error) { return StartOn(0, behaviour) }

// StartOn serves a fresh tenant over HTTP on the given loopback port; zero picks a free one.
func StartOn(port int, behaviour Behaviour) (*Tenant, error) {
	builtIns, err := defaultCatalogue()
	if err != nil {
		return nil, fmt.Errorf("reading the simulator's own built-in policies: %w", err)
	}
	listener, err := listenOnLoopback(port)
	if err != nil {
		return nil, err
	}
	t := &Tenant{
		url:       "http://" + listener.Addr().String(),
		closed:    make(chan struct{}),
		behaviour: behaviour,
		signIn:    newSignIn(),
	}
	t.store = newStore(&t.behaviour)
	t.store.addCatalogue(builtIns)
	t.store.settle()
	t.server = &http.Server{
		Handler:           http.HandlerFunc(t.serve),
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0), // Clients that hang up are routine here.
	}
	go t.accept(listener)
	return t, nil
}

func listenOnLoopback(port int) (net.Listener, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("starting the simulated tenant: %w", err)
	}
	return listener, nil
}

func (t *Tenant) accept(listener net.Listener) {
	if err := t.server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		log.Printf("the simulated tenant stopped listening: %v", err)
	}
}

// Close stops the tenant and drops its connections. It can still be inspected.
func (t *Tenant) Close() {
	defer t.lock()()
	select {
	case <-t.closed:
	default:
		close(t.closed)
		_ = t.server.Close() // It only reports a listener that was already closed.
	}
}

// URL is the tenant's address, http://127.0.0.1:port.
func (t *Tenant) URL() string { return t.url }

// Env is the ARM_* environment that signs azscope in over HTTP as the default caller.
func (t *Tenant) Env() map[string]string {
	return map[string]string{
		"ARM_METADATA_HOSTNAME": t.url,
		"ARM_TENANT_ID":         TenantID,
		"ARM_SUBSCRIPTION_ID":   DefaultSubscription,
		"ARM_CLIENT_ID":         ClientID,
		"ARM_CLIENT_SECRET":     ClientSecret,
		"ARM_USE_CLI":           "false",
		"ARM_USE_MSI":           "false",
	}
}

// Adjust changes switches while the tenant runs.
func (t *Tenant) Adjust(change func(*Behaviour)) {
	defer t.lock()()
	change(&t.behaviour)
}

// Settle finishes running operations and ends all lag from the writes so far.
func (t *Tenant) Settle() {
	defer t.lock()()
	t.store.settle()
}

// lock takes the tenant, finishes the operations that are due, and returns the way to release it.
func (t *Tenant) lock() (unlock func()) {
	t.mu.Lock()
	t.store.finishOperations(time.Now())
	return t.mu.Unlock
}
