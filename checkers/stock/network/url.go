package network

import (
	"slices"
	"strings"

	"cchost/pdk"
)

// splitURL returns the scheme in lower case, the host without user and port, and the path.
func splitURL(url string) (scheme, host, path string) {
	if before, after, ok := strings.Cut(url, ":/"); ok && !strings.ContainsAny(before, "/?#") {
		scheme, url = strings.ToLower(before), after
		if rest, hasHost := strings.CutPrefix(url, "/"); hasHost {
			url = rest
		} else if scheme == "file" {
			url = "/" + url
		}
	}
	if end := strings.IndexAny(url, "?#"); end >= 0 {
		url = url[:end]
	}
	if end := strings.IndexByte(url, '/'); end >= 0 {
		url, path = url[:end], url[end:]
	}
	host = url[strings.LastIndexByte(url, '@')+1:]
	if end := strings.LastIndexByte(host, ':'); end > strings.LastIndexByte(host, ']') {
		host = host[:end]
	}
	return scheme, host, path
}

func isLoopback(url string) bool {
	_, host, _ := splitURL(url)
	return slices.Contains([]string{"localhost", "127.0.0.1", "0.0.0.0", "[::1]"}, host)
}

// remoteName returns the name under which a download is saved, or "".
func remoteName(url string) string {
	_, _, path := splitURL(url)
	if !pdk.Within(url, pdk.PlainWord) && path == "" {
		return pdk.Any
	}
	return path[strings.LastIndexByte(path, '/')+1:]
}

// request reports a transfer. Said is all else that the server gets to see.
func request(c *pdk.Call, method string, urls, said []string) {
	c.Drop(pdk.Fetch)
	var remote []string
	for _, url := range urls {
		switch scheme, _, path := splitURL(url); scheme {
		case "file":
			c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{path}})
			c.NotUnderstood("the URL " + url)
			continue
		case "", "http", "https", "ftp", "ftps":
		default: // gopher, dict and the like can speak to any server
			c.NotUnderstood("the protocol " + scheme)
		}
		remote = append(remote, url)
	}
	if len(remote) == 0 {
		return
	}
	data := slices.Concat(remote, said)
	method = strings.ToUpper(method)
	if method == "GET" || method == "HEAD" || method == "OPTIONS" {
		c.Add(pdk.Effect{Kind: pdk.Fetch, Data: data, Phrase: "fetches " + remote[0]})
		return
	}
	c.Add(pdk.Effect{Kind: pdk.Send, ID: c.ID("send"), Danger: pdk.Medium, Data: data, Phrase: "sends a " + method + " request to " + remote[0]})
	// The answer is a download like any other, should it be run.
	c.Add(pdk.Effect{Kind: pdk.Fetch, Data: remote})
	if method == "DELETE" && slices.ContainsFunc(remote, func(url string) bool { return !isLoopback(url) }) {
		c.Add(pdk.Effect{Kind: pdk.Service, ID: c.ID("delete"), Danger: pdk.High, Phrase: "deletes remote data"})
	}
}

func save(c *pdk.Call, file string) {
	if file != "-" && file != "/dev/null" && file != "/dev/stdout" && file != "/dev/stderr" {
		c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("output"), Paths: []string{file}})
	}
}
