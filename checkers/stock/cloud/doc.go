// Package cloud judges the clients of cloud and infrastructure services.
package cloud
