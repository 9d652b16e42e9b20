package arm

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"
)

type secureEndpoint struct {
	address     string
	certificate []byte // PEM
}

// TLSEnv is Env over HTTPS, which serves azurerm as well as azscope. It starts the listener on first use, and writes
// its certificate into dir for SSL_CERT_FILE.
func (s *Server) TLSEnv(dir string) (map[string]string, error) { return s.TLSEnvOn(0, dir) }

// TLSEnvOn is TLSEnv with the loopback port to use if the listener has not started; zero picks a free one.
func (s *Server) TLSEnvOn(port int, dir string) (map[string]string, error) {
	defer s.tenant.Lock()()
	if s.secure == nil {
		if err := s.listenSecurely(port); err != nil {
			return nil, err
		}
	}
	file, err := filepath.Abs(filepath.Join(dir, "armsim.pem"))
	if err == nil {
		err = os.WriteFile(file, s.secure.certificate, 0o600)
	}
	if err != nil {
		return nil, fmt.Errorf("writing the simulated tenant's certificate: %w", err)
	}
	env := s.Env()
	env["ARM_METADATA_HOSTNAME"] = s.secure.address
	env["ARM_PROVIDER_ENHANCED_VALIDATION"] = "false"
	env["SSL_CERT_FILE"] = file
	return env, nil
}

func (s *Server) listenSecurely(port int) error {
	certificate, err := selfSignedCertificate()
	if err != nil {
		return fmt.Errorf("making the simulated tenant's certificate: %w", err)
	}
	listener, err := listenOnLoopback(port)
	if err != nil {
		return err
	}
	s.secure = &secureEndpoint{
		address:     listener.Addr().String(),
		certificate: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}),
	}
	go s.accept(tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}))
	return nil
}

func selfSignedCertificate() (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "armsim"},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().AddDate(0, 1, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		DNSNames:    []string{"localhost"},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}
