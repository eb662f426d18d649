package network

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
	"cchost/pdk/taskname"
	"cchost/pdk/variable"
)

// plainCurlFlags change neither where a request goes nor what it asks for.
var plainCurlFlags = strings.Fields(`-s -S -f --fail-with-body --fail-early -i -I -v -k -g -N -q -4 -6 -# --no-progress-meter --compressed
	-0 --http1.1 --http2 -m --connect-timeout --retry --retry-delay --retry-max-time --retry-all-errors --retry-connrefused --max-filesize
	-r --noproxy --url -A -w -o -D --out-null -H -X`)

// plainHeaders leaves out all by which a server may take another method, or pass the request on.
const plainHeaders = "accept accept-encoding accept-language authorization cache-control content-type cookie origin range referer user-agent x-api-key"

func isPlainGet(c *pdk.Call) bool {
	isOtherMethod := func(method string) bool { return !is.OneOf(method, "GET HEAD") }
	isOtherHeader := func(header string) bool {
		name, _, _ := strings.Cut(strings.ToLower(header), ":")
		return !is.OneOf(name, plainHeaders) || mayBreakLine(header)
	}
	return c.Only(plainCurlFlags...) && !slices.ContainsFunc(c.Values("-X"), isOtherMethod) &&
		!slices.ContainsFunc(c.Values("-H"), isOtherHeader) && !slices.ContainsFunc(c.Values("-A"), mayBreakLine)
}

// mayBreakLine reports a value with which further headers, or a second request, could be sent.
func mayBreakLine(value string) bool {
	return strings.ContainsAny(value, "\r\n") || !pdk.Within(value, pdk.PlainWord)
}

// tellingWords in a path say that even a GET changes something, shows credentials or goes on to another machine.
const tellingWords = `delete remove destroy drop reset purge wipe truncate flush kill shutdown stop restart quit quitquitquit exec eval method
	secret secrets credential credentials env environ heapdump proxy`

// isOwnPage reports the address of an ordinary page of a web server on this machine.
func isOwnPage(url string) bool {
	rest := strings.TrimPrefix(strings.TrimPrefix(url, "http://"), "https://")
	address, page, _ := strings.Cut(rest, "/")
	// Braces and brackets are curl's own globs, and could hide a word.
	isHidden := !pdk.Within(page, pdk.PlainWord) || strings.ContainsAny(page, "{[")
	words := taskname.Split(strings.NewReplacer("?", " ", "&", " ").Replace(page))
	return variable.IsLoopback(address) && !isHidden && !words.Has(tellingWords) && !words.Ships()
}
