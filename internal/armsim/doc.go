// Package armsim is a simulated Azure tenant on loopback.
package armsim
