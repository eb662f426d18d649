package pdk_test

import (
	"testing"

	"cchost/pdk"
)

func TestHostOf(t *testing.T) {
	for url, want := range map[string]string{
		"https://Example.com:8443/a@b":       "example.com",
		"example.com/a://b":                  "example.com",
		"https://me:pw@example.com?q":        "example.com",
		"https://example.com@other.example/": "other.example",
		"http://[::1]:80/":                   "[::1]",

		"https://example.com#@other.example": pdk.Any,
		`https://example.com\@other.example`: pdk.Any,
		"https://a@b@example.com":            pdk.Any,
		"me@example.com":                     pdk.Any,
		"http:/example.com":                  pdk.Any,
		"https://{a,b}.example.com":          pdk.Any,
		"https://[1-3]/":                     pdk.Any,
		"https://exämple.com":                pdk.Any,
		"https://example%2ecom":              pdk.Any,
		"https://example.com" + pdk.Any:      pdk.Any,
		"https://example.com:" + pdk.Any:     pdk.Any,
		"":                                   pdk.Any,
	} {
		if got := pdk.HostOf(url); got != want {
			t.Errorf("the host of %q is %q, want %q", url, got, want)
		}
	}
}
