// Package network judges the programs that talk to other machines.
package network
