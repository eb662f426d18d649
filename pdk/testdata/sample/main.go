// The sample checker is the spec engine, with a handler that makes garbage.
package main

import "cchost/pdk"

var garbage []byte

func init() {
	pdk.Handle("filter", func(*pdk.Call) {
		for range 16 {
			garbage = make([]byte, 16<<10)
		}
	})
}

func main() {}
