package cloud

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/checkers/internal/report"
	"cchost/checkers/stock/databases"
	"cchost/pdk"
)

func gcloud(c *pdk.Call) {
	addEndpointVariables(c, "CLOUDSDK_API_ENDPOINT_OVERRIDES_", pdk.High)
	if c.Verb == "alpha" {
		releaseTrack(c)
		return
	}
	checkValues(c)
	checkResourceNames(c)
	checkFormat(c)
	if strings.HasPrefix(c.Verb, "projects ") || slices.ContainsFunc(c.Request.Args, mayNameProject) {
		c.Target(pdk.ProfileTarget, pdk.Any)
	}
	switch c.Verb {
	case "config get", "config list":
		if slices.ContainsFunc(c.Operands, func(name string) bool { return !pdk.Known(name) || has.Suffix(name, "password", "token") }) {
			addSecret(c, "prints a stored credential")
		}
	case "config set":
		if len(c.Operands) > 1 && has.Prefix(c.Operands[0], "api_endpoint_overrides/", "auth/token_host") {
			addEndpoint(c, c.Operands[1], pdk.High)
		}
	case "spanner databases execute-sql", "spanner databases ddl update":
		addSQLChanges(c, "--sql", "--ddl")
	case "compute ssh":
		runRemotely(c, c.Values("--command")...)
	}
	if verb, ok := strings.CutPrefix(c.Verb, "storage "); ok {
		googleStorage(c, verb)
	}
}

// mayNameProject reports whether an argument could be a full name or a URL, either of which overrules --project.
func mayNameProject(arg string) bool { return !pdk.Known(arg) || has.Part(arg, "projects/", "://") }

// releaseTrack judges `gcloud beta ARGS` as `gcloud ARGS`.
func releaseTrack(c *pdk.Call) {
	args := c.Request.Args
	if slices.Contains([]string{"alpha", "beta", "preview"}, args[0]) {
		args = args[1:]
	} else {
		c.NotUnderstood("a release track after other options")
		args = c.Operands
	}
	if c.Has("--quiet") || slices.Contains(args, "--quiet") || slices.Contains(args, "-q") {
		c.Add(pdk.Effect{Kind: pdk.System, ID: c.ID("install"), Danger: pdk.Low, Replay: pdk.Safe, Phrase: "installs the track if it is missing"})
	}
	report.Run(c, pdk.Command{Args: slices.Concat([]string{"gcloud"}, args)})
}

func googleStorage(c *pdk.Call, verb string) {
	switch verb {
	case "cp", "mv", "rsync":
		transfer(c)
	case "ls", "du", "stat", "cat":
		checkBucketURLs(c)
	}
}

// checkResourceNames minds the location in a name, which gcloud pastes into the
// host name of a regional service.
func checkResourceNames(c *pdk.Call) {
	for _, f := range c.Flags {
		if name := f.Names[len(f.Names)-1]; has.Suffix(strings.TrimSuffix(name, "s"), "region", "location", "zone") {
			checkHostLabels(c, name)
		}
	}
	if c.Verb == "logging read" || strings.HasPrefix(c.Verb, "storage ") {
		return // their operands are a filter and objects
	}
	for _, name := range values(c, "--project", "--format", "--filter", "--log-filter", "--regexp", "--command") {
		if !pdk.Within(name, pdk.PlainWord) || strings.ContainsAny(name, `#?%\`) || strings.Contains(name, "://") {
			c.NotUnderstood("which server " + name + " leads to")
		}
	}
}

var plainFields = []string{
	"name", "id", "zone", "region", "location", "state", "status", "url", "createTime", "updateTime", "creationTimestamp",
	"machineType", "runtime", "currentMasterVersion", "metadata.name", "status.url", "status.conditions", "status.traffic",
	"status.latestReadyRevisionName", "serviceConfig.uri", "networkInterfaces[0].networkIP",
	"networkInterfaces[0].accessConfigs[0].natIP",
}

// checkFormat minds that a list shows a few columns, unless an option asks for more.
func checkFormat(c *pdk.Call) {
	isList := strings.HasSuffix(c.Verb, " list")
	isWholeTable := isList && !c.Has("--format", "--flatten")
	showsObjects := isList || strings.HasSuffix(c.Verb, " describe")
	if isWholeTable || showsObjects && showsPlainFields(c.Value("--format")) {
		onlyQueries(c, pdk.Inspect)
	}
}

// showsPlainFields reports whether a format is a projection such as
// value(name,status) of fields that hold no settings.
func showsPlainFields(format string) bool {
	style, rest, _ := strings.Cut(format, "(")
	fields, closed := strings.CutSuffix(rest, ")")
	if !closed || !slices.Contains([]string{"table", "value", "get", "csv", "json", "yaml"}, style) {
		return false
	}
	for field := range strings.SplitSeq(fields, ",") {
		if !slices.Contains(plainFields, strings.TrimSuffix(strings.TrimSpace(field), ".basename()")) {
			return false
		}
	}
	return true
}

func gsutil(c *pdk.Call) { googleStorage(c, c.Verb) }

func bq(c *pdk.Call) {
	checkTwoPasses(c, "-project_id", "-dataset_id", "-format", "-location")
	databases.BigQuery(c)
}
