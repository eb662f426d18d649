package main

import (
	"slices"
	"strings"

	"cchost/checkers/internal/report"
	"cchost/pdk"
)

// checkAPI judges `gh api` by the request that it really makes.
func checkAPI(c *pdk.Call) {
	if len(c.Operands) == 0 {
		return
	}
	c.Drop(pdk.Service)
	route := routeOf(c.Operands[0])
	method := methodOf(c)
	var effect pdk.Effect
	switch {
	case slices.Equal(route, []string{"graphql"}) && (method == "POST" || method == "GET"):
		if strings.Contains(c.Operands[0], "?") {
			c.NotUnderstood("a GraphQL request with a query string")
		}
		effect = graphQLEffect(c)
	case method == "GET" || method == "HEAD":
		effect = getEffect(c, route)
		readFieldFiles(c)
	default:
		effect = changeEffect(c, method, route)
		readFieldFiles(c)
	}
	c.Add(effect)
	for _, name := range c.Values("--input") {
		report.Read(c, []string{name}, nil)
	}
	if data := c.Values("--field", "--raw-field"); len(data) > 0 && effect.Kind == pdk.Service {
		c.Add(pdk.Effect{Kind: pdk.Send, ID: effect.ID, Phrase: "sends fields to GitHub", Data: data})
	}
}

// routeOf returns the segments of an endpoint's path.
func routeOf(endpoint string) []string {
	path, _, _ := strings.Cut(endpoint, "?")
	path, _, _ = strings.Cut(path, "#")
	if _, rest, absolute := strings.Cut(path, "://"); absolute {
		_, path, _ = strings.Cut(rest, "/")
	}
	return strings.FieldsFunc(strings.ToLower(path), func(r rune) bool { return r == '/' })
}

var (
	plainHeaders = []string{
		"accept", "accept-encoding", "accept-language", "cache-control", "content-type", "graphql-features",
		"if-modified-since", "if-none-match", "range", "time-zone", "user-agent", "x-github-api-version",
		"x-github-next-global-id",
	}
	methodHeaders = []string{"x-http-method-override", "x-http-method", "x-method-override"}
)

// methodOf returns the method that the server may act on, in upper case.
func methodOf(c *pdk.Call) string {
	method := "GET"
	switch {
	case c.Has("--method"):
		method = strings.ToUpper(c.Value("--method"))
	case c.Has("--field", "--raw-field", "--input", "--form"):
		method = "POST"
	}
	for _, header := range c.Values("--header") {
		name, value, _ := strings.Cut(header, ":")
		name = strings.ToLower(strings.TrimSpace(name))
		if slices.Contains(plainHeaders, name) {
			continue
		}
		c.NotUnderstood("the header " + name)
		if slices.Contains(methodHeaders, name) && method != "DELETE" {
			method = strings.ToUpper(strings.TrimSpace(value))
		}
	}
	return method
}

// subjectDepth is how many segments say what a route is about: repos/OWNER/REPO/pulls.
const subjectDepth = 4

// topics returns those segments, less the names of an owner and a repository.
func topics(route []string) []string {
	subject := route[:min(subjectDepth, len(route))]
	if len(subject) > 0 && subject[0] == "repos" {
		return subject[min(subjectDepth-1, len(subject)):]
	}
	return subject
}

func getEffect(c *pdk.Call, route []string) pdk.Effect {
	subject, about := route[:min(subjectDepth, len(route))], topics(route)
	vague := func(segment string) bool { return !pdk.Within(segment, pdk.RefName) || strings.Contains(segment, "%") }
	switch {
	case slices.Contains(about, "secret-scanning"):
		return pdk.Effect{Kind: pdk.Secret, ID: c.ID("secret-scanning"), Danger: pdk.High, Phrase: "prints the secrets that GitHub found in a repository"}
	case slices.Contains(about, "hooks") || slices.Contains(about, "hook"):
		return pdk.Effect{Kind: pdk.Inspect, ID: c.ID("hooks"), Phrase: "shows the addresses of webhooks, which may hold credentials"}
	case slices.ContainsFunc(subject, vague) || slices.Contains(route, ".."):
		return pdk.Effect{Kind: pdk.Inspect, ID: c.ID("get"), Phrase: "asks for an endpoint that could hold credentials"}
	}
	return pdk.Effect{Kind: pdk.Query, ID: c.ID("get")}
}

// tokenEndpoints answer a POST with a fresh credential.
var tokenEndpoints = []string{"access_tokens", "registration-token", "remove-token", "generate-jitconfig"}

// keyEndpoints take a public key, whose owner can then push or sign.
var keyEndpoints = []string{"keys", "gpg_keys", "ssh_signing_keys"}

func changeEffect(c *pdk.Call, method string, route []string) pdk.Effect {
	given := fields(c)
	sets := func(key string) bool { return slices.ContainsFunc(given, func(f field) bool { return f.key == key }) }
	forced := slices.ContainsFunc(given, func(f field) bool { return f.key == "force" && f.value != "false" })
	isRepository := len(route) == subjectDepth-1 && route[0] == "repos"
	switch {
	case method == "DELETE":
		return pdk.Effect{Kind: pdk.Service, ID: c.ID("delete"), Danger: pdk.High, Phrase: "deletes something on GitHub"}
	case len(route) > 0 && slices.Contains(tokenEndpoints, route[len(route)-1]):
		return pdk.Effect{Kind: pdk.Secret, ID: c.ID("token"), Danger: pdk.High, Phrase: "prints a new token"}
	case forced && slices.Contains(route, "refs"):
		return pdk.Effect{Kind: pdk.Service, ID: c.ID("force"), Danger: pdk.High, Phrase: "overwrites remote history"}
	case isRepository && (sets("private") || sets("visibility")):
		return pdk.Effect{Kind: pdk.Service, ID: c.ID("visibility"), Danger: pdk.High, Phrase: "changes who can see a repository"}
	case slices.ContainsFunc(topics(route), func(topic string) bool { return slices.Contains(keyEndpoints, topic) }):
		return pdk.Effect{Kind: pdk.Service, ID: c.ID("key"), Danger: pdk.High, Phrase: "gives a key access to GitHub"}
	case !slices.Contains([]string{"POST", "PUT", "PATCH"}, method):
		c.NotUnderstood("the method " + method)
	}
	effect := pdk.Effect{Kind: pdk.Service, ID: c.ID("change"), Danger: pdk.Medium, Phrase: "sends a " + method + " request to GitHub"}
	if !c.Has("--method") {
		effect.Hint = "Fields make it a POST; add -X GET to send them as a query string."
	}
	return effect
}

// graphQLEffect goes by every field named query, whichever of them gh keeps.
func graphQLEffect(c *pdk.Call) pdk.Effect {
	worst, found := onlyQueries, false
	for _, f := range fields(c) {
		if f.key == "query" {
			worst, found = max(worst, readGraphQL(f.text(c.Request.Stdin))), true
			if f.value == "@-" && c.Request.Stdin != nil {
				continue // the document itself, and no upload
			}
		} else if !pdk.Known(f.key) || strings.HasPrefix(f.key, "query[") {
			worst = max(worst, unreadable)
		}
		f.readFile(c)
	}
	if !found || c.Has("--input") {
		worst = max(worst, unreadable)
	}
	switch worst {
	case onlyQueries:
		return pdk.Effect{Kind: pdk.Query, ID: c.ID("graphql", "query")}
	case destroys:
		return pdk.Effect{Kind: pdk.Service, ID: c.ID("graphql", "delete"), Danger: pdk.High, Phrase: "deletes or overwrites something on GitHub"}
	case unreadable:
		c.NotUnderstood("its GraphQL document")
		return pdk.Effect{Kind: pdk.Service, ID: c.ID("graphql", "mutation"), Danger: pdk.Medium, Phrase: "may send a GraphQL mutation"}
	}
	return pdk.Effect{Kind: pdk.Service, ID: c.ID("graphql", "mutation"), Danger: pdk.Medium, Phrase: "sends a GraphQL mutation"}
}
