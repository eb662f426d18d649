package network

import (
	"cmp"
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/pdk"
)

// httpie reads [METHOD] URL [ITEM...], as HTTPie and xh do.
func httpie(c *pdk.Call) {
	if len(c.Operands) == 0 {
		return
	}
	method, url, items := "", c.Operands[0], c.Operands[1:]
	if len(items) > 0 && !strings.ContainsFunc(url, func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' }) {
		method, url, items = url, items[0], items[1:]
	}
	if strings.HasPrefix(url, ":") && !has.Prefix(url, "::", "://") {
		url = "localhost" + url
	}
	// Redirected input becomes the body, and a checker is not told of redirects.
	hasBody := !c.Has("-I") || c.Has("--raw")
	if !c.Has("-I") {
		upload(c, "-", nil)
	}
	for _, item := range items {
		separator, value := splitItem(item)
		if separator == "" || pdk.MayBeOption(value) && !strings.HasSuffix(separator, "@") {
			c.NotUnderstood("the request item " + item)
		}
		if separator == "@" {
			value, _, _ = strings.Cut(value, ";")
		}
		if strings.HasSuffix(separator, "@") {
			upload(c, pdk.Untilde(value), nil)
		}
		hasBody = hasBody || !slices.Contains([]string{":", ";", "=="}, separator)
	}
	if method == "" && hasBody {
		method = "POST"
	}
	request(c, transfer{
		method: cmp.Or(method, "GET"), urls: []string{strings.TrimPrefix(url, "://")}, hasBody: hasBody, headers: items,
		said: slices.Concat(items, c.Values("--raw", "-a", "--proxy")), rerouted: c.Has("--proxy", "-F", "-d"),
	})
	for _, file := range c.Values("-o") {
		save(c, file)
	}
	if c.Has("-d") && !c.Has("-o") {
		c.NotUnderstood("which file the server has it write")
	}
}

// splitItem finds the first separator that no backslash escapes; there, the longest wins.
func splitItem(item string) (separator, value string) {
	for i := 0; i < len(pdk.Prefix(item)); i++ {
		if item[i] == '\\' {
			i++
			continue
		}
		for separator := range strings.FieldsSeq(":=@ ==@ := == =@ :@ : = @ ;") {
			if value, ok := strings.CutPrefix(item[i:], separator); ok {
				return separator, value
			}
		}
	}
	return "", ""
}
