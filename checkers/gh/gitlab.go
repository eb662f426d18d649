package main

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/is"
	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func checkGitLab(c *pdk.Call) {
	switch c.Verb {
	case "api":
		checkGitLabAPI(c)
	case "config get":
		checkConfigKey(c)
	}
	reportUploads(c)
	checkGitLabHosts(c)
}

// checkGitLabHosts reports the arguments that can aim glab, and so GITLAB_TOKEN, at another host.
func checkGitLabHosts(c *pdk.Call) {
	elsewhere := slices.DeleteFunc(c.Values("--hostname"), func(host string) bool { return host == "gitlab.com" })
	repositories, others := c.Values("--repo"), c.Operands
	if strings.HasPrefix(c.Verb, "repo ") {
		repositories, others = append(repositories, c.Operands...), nil
	}
	for _, repository := range repositories {
		path := strings.TrimPrefix(strings.TrimPrefix(repository, "https://"), "gitlab.com/")
		// Projects nest, so any first part with a dot may be a host.
		first, _, _ := strings.Cut(path, "/")
		mayNameHost := !pdk.Known(path) || strings.ContainsAny(path, ":@") || strings.Contains(first, ".")
		isOtherAddress := path != repository && !strings.Contains(repository, "gitlab.com/")
		if mayNameHost || isOtherAddress {
			elsewhere = append(elsewhere, repository)
		}
	}
	for _, operand := range others {
		mayBeURL := strings.Contains(operand, "://") || !pdk.Within(operand, pdk.RefName)
		if mayBeURL && !strings.HasPrefix(operand, "https://gitlab.com/") {
			elsewhere = append(elsewhere, operand)
		}
	}
	if len(elsewhere) > 0 {
		c.Add(pdk.Effect{Kind: pdk.Fetch, ID: c.ID("host"), Phrase: "may talk to a host other than the project's", Data: slices.Concat(elsewhere, c.Request.Args)})
	}
}

func checkGitLabAPI(c *pdk.Call) {
	if len(c.Operands) == 0 {
		return
	}
	c.Drop(pdk.Service)
	route, method := routeOf(c.Operands[0]), methodOf(c)
	effect := pdk.Effect{Kind: pdk.Service, ID: c.ID("change"), Danger: pdk.Medium, Phrase: "sends a " + method + " request to GitLab"}
	makesToken := func(segment string) bool { return strings.Contains(segment, "token") }
	switch {
	case method == "DELETE":
		effect = pdk.Effect{Kind: pdk.Service, ID: c.ID("delete"), Danger: pdk.High, Phrase: "deletes something on GitLab"}
	case c.Operands[0] == "graphql" && (method == "GET" || method == "POST"):
		c.Add(gitLabGraphQLEffect(c))
		return
	case method == "GET" || method == "HEAD":
		effect = gitLabGetEffect(c, route)
	case slices.ContainsFunc(route, makesToken):
		effect = pdk.Effect{Kind: pdk.Secret, ID: c.ID("token"), Danger: pdk.High, Phrase: "prints a new token"}
	}
	c.Add(effect)
	readFieldFiles(c)
	for _, name := range c.Values("--input") {
		report.Read(c, []string{name}, nil)
	}
	if data := c.Values("--field", "--raw-field", "--form"); len(data) > 0 && effect.Kind == pdk.Service {
		c.Add(pdk.Effect{Kind: pdk.Send, ID: effect.ID, Phrase: "sends fields to GitLab", Data: data})
	}
}

// plainTopics hold no credentials. Much else does on GitLab, even a project's own record.
var plainTopics = []string{
	"merge_requests", "issues", "pipelines", "jobs", "repository", "releases", "labels", "milestones", "members",
	"environments", "deployments", "epics", "events", "todos", "languages", "protected_branches", "approvals", "version", "user",
}

func gitLabGetEffect(c *pdk.Call, route []string) pdk.Effect {
	topic := route
	if len(route) > 2 && is.OneOf(route[0], "projects groups") && route[1] != ":branch" {
		topic = route[2:]
	}
	path, inRepository := strings.Join(topic, "/"), len(topic) > 0 && topic[0] == "repository"
	vague := !pdk.Within(strings.Join(route, "/"), pdk.PlainWord) || strings.Contains(path, "..") ||
		!inRepository && strings.ContainsAny(path, "%:")
	switch {
	case !inRepository && strings.Contains(path, "variables"), strings.HasPrefix(path, "terraform/state"), strings.HasPrefix(path, "secure_files"):
		return pdk.Effect{Kind: pdk.Secret, ID: c.ID("variables"), Danger: pdk.High, Phrase: "prints the secrets of pipelines"}
	case vague || len(topic) == 0 || !slices.Contains(plainTopics, topic[0]):
		return pdk.Effect{Kind: pdk.Inspect, ID: c.ID("get"), Phrase: "asks for an endpoint that could hold credentials"}
	}
	return pdk.Effect{Kind: pdk.Query, ID: c.ID("get")}
}

// gitLabGraphQLEffect goes by words, since GitLab names its mutations in many ways and serves secrets to queries.
func gitLabGraphQLEffect(c *pdk.Call) pdk.Effect {
	effect := graphQLEffect(c)
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(fields(c), func(f field) bool {
			text := strings.ToLower(f.text(c.Request.Stdin))
			return f.key == "query" && has.Part(text, words...)
		})
	}
	for _, name := range c.Values("--input") {
		report.Read(c, []string{name}, nil)
	}
	switch {
	case effect.Kind == pdk.Service && mentions("delete", "destroy"), effect.Danger == pdk.High:
		return pdk.Effect{Kind: pdk.Service, ID: c.ID("graphql", "delete"), Danger: pdk.High, Phrase: "deletes something on GitLab"}
	case effect.Kind == pdk.Query && mentions("variable", "token", "secret", "hook", "key", "password"):
		effect.Kind, effect.Phrase = pdk.Inspect, "asks for fields that could hold credentials"
	}
	return effect
}
