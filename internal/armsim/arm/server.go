package arm

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"time"
)

// Server serves a tenant on loopback. Its methods are safe for concurrent use.
type Server struct {
	tenant *Tenant // whose lock also guards the fields below
	http   *http.Server
	closed chan struct{}

	throttle throttle
	faults   faults
	log      []Request
	unrouted []Request
	watchers []func(Request)
	secure   *secureEndpoint
}

// Serve starts serving over HTTP on the given loopback port; zero picks a free one.
func Serve(tenant *Tenant, port int) (*Server, error) {
	listener, err := listenOnLoopback(port)
	if err != nil {
		return nil, err
	}
	tenant.URL = "http://" + listener.Addr().String()
	// What the services start with has been there all along.
	tenant.settle()
	tenant.resetLog()

	s := &Server{tenant: tenant, closed: make(chan struct{})}
	s.http = &http.Server{
		Handler:           http.HandlerFunc(s.serve),
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0), // Clients that hang up are routine here.
	}
	go s.accept(listener)
	return s, nil
}

func listenOnLoopback(port int) (net.Listener, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("starting the simulated tenant: %w", err)
	}
	return listener, nil
}

func (s *Server) accept(listener net.Listener) {
	if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		log.Printf("the simulated tenant stopped listening: %v", err)
	}
}

// Close stops the tenant and drops its connections. It can still be inspected.
func (s *Server) Close() {
	defer s.tenant.Lock()()
	select {
	case <-s.closed:
	default:
		close(s.closed)
		_ = s.http.Close() // It only reports a listener that was already closed.
	}
}

// URL is the tenant's address, http://127.0.0.1:port.
func (s *Server) URL() string { return s.tenant.URL }

// Env is the ARM_* environment that signs azscope in over HTTP as the default caller.
func (s *Server) Env() map[string]string {
	return map[string]string{
		"ARM_METADATA_HOSTNAME": s.tenant.URL,
		"ARM_TENANT_ID":         TenantID,
		"ARM_SUBSCRIPTION_ID":   DefaultSubscription,
		"ARM_CLIENT_ID":         ClientID,
		"ARM_CLIENT_SECRET":     ClientSecret,
		"ARM_USE_CLI":           "false",
		"ARM_USE_MSI":           "false",
	}
}

// Adjust changes switches while the tenant runs.
func (s *Server) Adjust(change func(*Behaviour)) {
	defer s.tenant.Lock()()
	change(&s.tenant.behaviour)
}

// Settle finishes running operations and ends all lag from the writes so far.
func (s *Server) Settle() {
	defer s.tenant.Lock()()
	s.tenant.settle()
}
