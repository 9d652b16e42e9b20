// Package bench holds the benchmarks that run real Terraform against the simulator with azscope, with real azurerm,
// and with terraform_data as the floor. `make bench` runs them and prints one table.
package bench
