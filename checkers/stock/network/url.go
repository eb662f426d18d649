package network

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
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

// hasPlainHost reports whether no unknown text, glob or backslash could end the URL's host somewhere else.
func hasPlainHost(url string) bool {
	address, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(url, "http://"), "https://"), "/")
	return pdk.Within(address, pdk.PlainWord) && !strings.ContainsAny(address, `@{\`) && !strings.HasSuffix(address, ":")
}

// servesCredentials recognises where a cloud's machines get their tokens.
func servesCredentials(url string) bool {
	_, host, path := splitURL(strings.ToLower(url))
	isMetadata := strings.HasPrefix(host, "169.254.") || slices.Contains([]string{"metadata", "metadata.google.internal", "[fd00:ec2::254]"}, host)
	return isMetadata && (!pdk.Known(path) || slices.ContainsFunc([]string{"credentials", "token", "identity", "user-data"}, func(part string) bool {
		return strings.Contains(path, part) && !strings.Contains(path, "instance-identity/document")
	}))
}

// remoteName returns the name under which a download is saved, or "".
func remoteName(url string) string {
	_, _, path := splitURL(url)
	if !pdk.Within(url, pdk.PlainWord) && path == "" {
		return pdk.Any
	}
	return path[strings.LastIndexByte(path, '/')+1:]
}

// A transfer is what an HTTP client is asked to do.
type transfer struct {
	method  string
	urls    []string
	hasBody bool
	// said is all else that the server gets to see.
	said []string
	// headers repeats those of said.
	headers []string
	// rerouted says that the request may reach a host that no URL names.
	rerouted bool
	// isPlain says that no option makes it more than a GET or HEAD of its URLs.
	isPlain bool
}

func request(c *pdk.Call, t transfer) {
	c.Drop(pdk.Fetch)
	var remote []string
	for _, url := range t.urls {
		switch scheme, _, path := splitURL(url); scheme {
		case "file":
			c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{path}})
			c.NotUnderstood("the URL " + url)
			continue
		case "", "http", "https", "ftp", "ftps":
		default: // gopher, dict and the like can speak to any server
			c.NotUnderstood("the protocol " + scheme)
		}
		if servesCredentials(url) {
			c.Add(pdk.Effect{Kind: pdk.Secret, ID: c.ID("metadata"), Danger: pdk.High, Phrase: "fetches this machine's cloud credentials"})
		}
		remote = append(remote, url)
		c.Target(pdk.HostTarget, pdk.HostOf(url))
	}
	if len(remote) == 0 {
		return
	}
	if t.rerouted || slices.ContainsFunc(t.headers, mayPickSite) {
		c.Target(pdk.HostTarget, pdk.Any)
	}
	data, method := slices.Concat(remote, t.said), strings.ToUpper(t.method)
	if slices.ContainsFunc(t.said, overridesWithDelete) {
		method = "DELETE"
	}
	// Requests that stay on this machine have ids of their own, for rules to allow.
	fetchID, sendID := c.ID(), c.ID("send")
	loopback := !slices.ContainsFunc(remote, func(url string) bool { return !isLoopback(url) })
	if loopback && !t.rerouted && !slices.ContainsFunc(remote, func(url string) bool { return !hasPlainHost(url) }) {
		fetchID, sendID = c.ID("local"), c.ID("send", "local")
	}
	if !t.hasBody && is.OneOf(method, "GET HEAD OPTIONS") {
		onlyLooks := t.isPlain && !slices.ContainsFunc(remote, func(url string) bool { return !isOwnPage(url) })
		c.Add(pdk.Effect{Kind: pdk.Fetch, ID: fetchID, Data: data, Loopback: onlyLooks, Phrase: "fetches " + remote[0]})
		return
	}
	c.Add(pdk.Effect{Kind: pdk.Send, ID: sendID, Danger: pdk.Medium, Local: loopback && !t.rerouted, Data: data, Phrase: "sends a " + method + " request to " + remote[0]})
	// The answer is a download like any other, should it be run.
	c.Add(pdk.Effect{Kind: pdk.Fetch, ID: fetchID, Data: remote})
	if method == "DELETE" && !loopback {
		c.Add(pdk.Effect{Kind: pdk.Service, ID: c.ID("delete"), Danger: pdk.High, Phrase: "deletes remote data"})
	}
}

// mayPickSite reports whether a header could be Host, by which a shared server tells its sites apart.
func mayPickSite(header string) bool {
	name, _, _ := strings.Cut(header, ":")
	return !pdk.Known(name) || strings.HasPrefix(name, "@") || strings.EqualFold(strings.TrimSpace(name), "host")
}

// overridesWithDelete recognises the header and the form field by which many servers let a POST delete.
func overridesWithDelete(said string) bool {
	said = strings.ToLower(strings.ReplaceAll(said, " ", ""))
	return said == "x-http-method-override:delete" || said == "_method=delete"
}

func save(c *pdk.Call, file string) {
	if !is.OneOf(file, "- /dev/null /dev/stdout /dev/stderr") {
		c.Add(pdk.Effect{Kind: pdk.Write, ID: c.ID("output"), Paths: []string{file}})
	}
}
