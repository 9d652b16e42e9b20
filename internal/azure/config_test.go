package azure

import (
	"strings"
	"testing"

	"github.com/hashicorp/go-azure-sdk/sdk/environments"
)

func TestCloudAddresses(t *testing.T) {
	for name, want := range map[string][2]string{
		"public":       {"https://management.azure.com", "https://login.microsoftonline.com"},
		"USGovernment": {"https://management.usgovcloudapi.net", "https://login.microsoftonline.us"},
		"china":        {"https://management.chinacloudapi.cn", "https://login.chinacloudapi.cn"},
	} {
		cloud, err := Config{Environment: name}.cloud(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		address, err := trustedResourceManager(cloud)
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]string{address.String(), cloud.Authorization.LoginEndpoint}; got != want {
			t.Errorf("%s is at %v, want %v", name, got, want)
		}
	}
}

func TestMetadataURL(t *testing.T) {
	for _, test := range []struct{ host, want string }{
		{"management.example.test", "https://management.example.test"},
		{" https://management.example.test/ ", "https://management.example.test"},
		{"127.0.0.1:8443", "https://127.0.0.1:8443"},
		{"http://127.0.0.1:8080", "http://127.0.0.1:8080"},
		{"HTTP://localhost:8080", "http://localhost:8080"},
		{"http://[::1]:8080", "http://[::1]:8080"},
		{"http://management.example.test", ""},
		{"http://127.0.0.1.example.test", ""},
		{"http://127.0.0.1@example.test", ""},
		{"ftp://127.0.0.1", ""},
	} {
		if got, err := MetadataURL(test.host); got != test.want || (err == nil) != (test.want != "") {
			t.Errorf("%q gave %q, %v; want %q", test.host, got, err, test.want)
		}
	}
}

func TestMetadataCannotSendATokenOrSecretInTheClear(t *testing.T) {
	plainManager, plainSignIn := environments.AzurePublic(), environments.AzurePublic()
	plainManager.ResourceManager = environments.ResourceManagerAPI("http://management.example.test")
	plainSignIn.Authorization.LoginEndpoint = "http://login.example.test"
	for _, cloud := range []*environments.Environment{plainManager, plainSignIn} {
		if _, err := trustedResourceManager(cloud); err == nil || !strings.Contains(err.Error(), "not an https address") {
			t.Errorf("got %v", err)
		}
	}
}
