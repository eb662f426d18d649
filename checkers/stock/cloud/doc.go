// Package cloud judges the clients of cloud and infrastructure services. Their
// specs are in checkers/cloud; this is the part that a table cannot say.
//
// The specs list each operation that only reads. No name makes an unlisted one
// a query, but a name can make it a danger: there are too many to list.
package cloud
