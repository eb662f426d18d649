package main

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// checkHosts reports every argument that can aim gh at a host other than
// GitHub's, which then gets the query and any GH_ENTERPRISE_TOKEN. It returns
// whether there is none.
func checkHosts(c *pdk.Call) bool {
	var elsewhere []string
	collect := func(onGitHub func(string) bool, values ...string) {
		for _, value := range values {
			if !onGitHub(value) {
				elsewhere = append(elsewhere, value)
			}
		}
	}
	collect(isGitHub, c.Values("--hostname")...)
	for _, v := range c.Request.Env {
		switch {
		case v.Value == "":
		case v.Name == "GH_HOST":
			collect(isGitHub, v.Value)
		case v.Name == "GH_REPO":
			collect(repositoryOnGitHub, v.Value)
		}
	}
	group, _, _ := strings.Cut(c.Verb, " ")
	if group != "search" { // there --repo is a search term
		collect(repositoryOnGitHub, c.Values("--repo", "--branch-repo")...)
	}
	first := c.Operands[:min(1, len(c.Operands))]
	switch {
	case c.Verb == "api":
		collect(endpointOnGitHub, first...)
	case slices.Contains([]string{"repo view", "repo clone", "repo fork", "skill preview"}, c.Verb):
		collect(repositoryOnGitHub, first...)
	case slices.Contains([]string{"pr", "co", "issue", "discussion", "gist", "agent-task"}, group):
		collect(selectorOnGitHub, first...)
	}
	if len(elsewhere) > 0 {
		c.Add(pdk.Effect{Kind: pdk.Fetch, ID: c.ID("host"), Phrase: "may talk to a host other than github.com", Data: slices.Concat(elsewhere, c.Request.Args)})
	}
	return len(elsewhere) == 0
}

func isGitHub(host string) bool {
	return slices.Contains([]string{"github.com", "www.github.com", "api.github.com", "gist.github.com"}, strings.ToLower(host))
}

func urlOnGitHub(url string) bool {
	rest, secure := strings.CutPrefix(url, "https://")
	host, _, _ := strings.Cut(rest, "/")
	return secure && isGitHub(host)
}

// repositoryOnGitHub takes [HOST/]OWNER/REPO or a git URL. Its parts must be
// plain, since gh pastes them into endpoints and queries.
func repositoryOnGitHub(repository string) bool {
	if urlOnGitHub(repository) {
		repository = strings.TrimPrefix(repository, "https://")
	}
	parts := strings.Split(strings.TrimSuffix(strings.TrimPrefix(repository, "git@github.com:"), "/"), "/")
	if len(parts) == 3 && isGitHub(parts[0]) {
		parts = parts[1:]
	}
	return len(parts) <= 2 && !slices.ContainsFunc(parts, func(part string) bool { return !isPlain(part) })
}

func isPlain(s string) bool {
	return pdk.Within(s, pdk.PlainWord) && is.MadeOf(s, "_.-")
}

// selectorOnGitHub takes a number, a branch, OWNER:BRANCH or a URL. A RefName
// hole is a branch's name, and git allows no colon in one.
func selectorOnGitHub(selector string) bool {
	scheme, _, hasColon := strings.Cut(selector, ":")
	if folder, _, ok := strings.Cut(scheme, "/"); ok && pdk.Within(folder, pdk.RefName) {
		return true
	}
	isOwner := pdk.Known(scheme) && !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https")
	isBranch := !hasColon && pdk.Within(selector, pdk.RefName)
	return hasColon && isOwner || isBranch || urlOnGitHub(selector)
}

// endpointOnGitHub takes a path of the API or a URL. A path cannot become a URL
// once a slash has ended its first word, whatever holes and placeholders follow.
func endpointOnGitHub(endpoint string) bool {
	if end := strings.IndexAny(endpoint, "/?"); end >= 0 && isPlain(endpoint[:end]) {
		return true
	}
	return isPlain(endpoint) || urlOnGitHub(endpoint)
}
