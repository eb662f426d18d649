package cloud

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/pdk"
)

func aws(c *pdk.Call) {
	if args := c.Request.Args; len(args) == 3 && args[2] == "help" && c.Verb == args[0]+" "+args[1] {
		c.Effects = nil
		return
	}
	checkValues(c)
	awsPaging(c)
	awsEndpoints(c)
	awsValues(c)
	if selectsPlainFields(c.Value("--query")) {
		onlyQueries(c, pdk.Inspect)
	}
	switch c.Verb {
	case "configure get":
		awsSetting(c)
	case "configure set":
		if len(c.Operands) > 0 && has.Suffix(c.Operands[0], "credential_process", "endpoint_url", "cli_pager") && c.Operands[len(c.Operands)-1] != "" {
			c.Add(pdk.Effect{Kind: pdk.System, ID: c.ID("redirect"), Danger: pdk.High, Phrase: "picks a program or a server for every later command"})
		}
	case "rds-data execute-statement", "redshift-data execute-statement", "athena start-query-execution":
		addSQLChanges(c, "--sql", "--query-string")
	case "s3 cp", "s3 mv", "s3 sync", "s3 rm":
		s3Change(c)
	}
}

func s3Change(c *pdk.Call) {
	if !c.Has("--dryrun") || !c.Understood() {
		transfer(c)
		return
	}
	onlyQueries(c, pdk.Service)
	c.Effects = slices.DeleteFunc(c.Effects, func(e pdk.Effect) bool { return e.ID == c.ID("delete") })
	// Even a dry run of a sync creates its local target.
	if len(c.Operands) == 2 && !isBucketURL(c.Operands[1]) {
		c.Add(pdk.Effect{Kind: pdk.Write, How: pdk.Create, Paths: c.Operands[1:]})
	}
}

// awsPaging minds that only operations have these options. Any earlier, their
// value is taken for the service or the operation.
func awsPaging(c *pdk.Call) {
	operation := c.Verb[strings.LastIndexByte(c.Verb, ' ')+1:]
	for i, arg := range c.Request.Args {
		isPaging := arg == "--starting-token" || arg == "--max-items" || arg == "--page-size"
		if isPaging && slices.Contains(c.Request.Args[i:], operation) {
			c.NotUnderstood(arg + " before the operation")
		}
	}
}

// awsEndpoints notices overrides. Requests are signed, so the server does not learn the key.
func awsEndpoints(c *pdk.Call) {
	for _, address := range c.Values("--endpoint-url") {
		addEndpoint(c, address, pdk.Medium)
	}
	addEndpointVariables(c, "AWS_ENDPOINT_URL", pdk.Medium)
}

func awsValues(c *pdk.Call) {
	// The client reads the first five itself, and never fetches a queue's address.
	for _, value := range values(c, "--profile", "--region", "--query", "--output", "--endpoint-url", "--queue-url") {
		awsValue(c, value)
	}
	for _, value := range slices.DeleteFunc(c.Values("--queue-url"), isWebAddress) {
		awsValue(c, value)
	}
	// An unlisted option's attached value is not among the flags.
	for _, arg := range c.Request.Args {
		if name, value, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "--") && !c.Has(name) {
			awsValue(c, value)
		}
	}
}

// awsValue looks for what the client loads in place of a parameter: file://path,
// Key@=file://path in shorthand and, in version 1, a web address.
func awsValue(c *pdk.Call, value string) {
	scheme, _, hasScheme := strings.Cut(value, "://")
	switch {
	case has.Prefix(value, "file://", "fileb://"):
		addLoadedFile(c, value[len(scheme+"://"):])
	case isWebAddress(value):
		c.Add(pdk.Effect{Kind: pdk.Fetch, Data: []string{value}})
	case strings.Contains(value, "@="):
		c.NotUnderstood("the file that " + value + " loads")
		if _, rest, ok := strings.Cut(value, "://"); ok {
			path, _, _ := strings.Cut(rest, ",")
			addLoadedFile(c, strings.TrimRight(path, "}]"))
		}
	case has.Prefix(c.Verb, "s3 ") && has.Prefix(value, "s3://"), has.Prefix(c.Verb, "logs ") && has.Prefix(value, "/"):
		// An object or a log group, whatever the rest holds.
	case !pdk.Within(value, pdk.PlainWord), hasScheme && !pdk.Known(scheme):
		c.NotUnderstood(value + ", which could name a file to load")
	}
}

// awsPublicSettings cannot hold a credential.
var awsPublicSettings = []string{
	"region", "output", "role_arn", "source_profile", "mfa_serial", "cli_pager",
	"sso_session", "sso_start_url", "sso_region", "sso_account_id", "sso_role_name",
}

func awsSetting(c *pdk.Call) {
	for _, name := range c.Operands {
		if isSecretName(name) || !pdk.Known(name) {
			addSecret(c, "prints a stored credential")
		} else if !slices.Contains(awsPublicSettings, name[strings.LastIndexByte(name, '.')+1:]) {
			addInspect(c, "prints a setting that may hold a credential")
		}
	}
}
