package network

import (
	"slices"
	"strings"

	"cchost/checkers/internal/has"
	"cchost/pdk"
)

var curlBodies = []string{"-d", "--data-ascii", "--data-binary", "--data-raw", "--data-urlencode", "--json", "-F", "--form-string", "-T"}

func curl(c *pdk.Call) {
	urls := slices.Concat(c.Operands, c.Values("--url"))
	request(c, transfer{
		method: curlMethod(c), isPlain: isPlainGet(c), urls: urls, headers: c.Values("-H"),
		rerouted: c.Has("-L", "--follow", "--location-trusted", "-x", "--resolve", "--connect-to", "--doh-url", "--alt-svc"),
		said: c.Values(slices.Concat(curlBodies, []string{
			"-H", "-A", "-e", "-b", "-u", "-U", "-x", "-X", "--url-query", "--oauth2-bearer", "--resolve", "--connect-to",
			"--proxy-header", "--request-target", "--doh-url", "--aws-sigv4",
		})...),
	})
	for _, f := range c.Flags {
		for _, file := range curlUploads(f) {
			upload(c, file, nil)
		}
	}
	curlOutputs(c, urls)
	for _, format := range c.Values("-w") {
		if file, ok := strings.CutPrefix(format, "@"); ok {
			c.Add(pdk.Effect{Kind: pdk.Read, Paths: []string{file}})
		}
		if strings.HasPrefix(format, "@") || strings.Contains(format, "%output{") || !pdk.Known(format) {
			c.NotUnderstood("which files the format of -w writes")
		}
		for _, rest := range strings.Split(format, "%output{")[1:] {
			file, _, _ := strings.Cut(rest, "}")
			save(c, strings.TrimPrefix(file, ">>"))
		}
	}
}

// curlMethod returns the worst method: after --next, each URL has its own.
func curlMethod(c *pdk.Call) string {
	method := "GET"
	if c.Has("-T") {
		method = "PUT"
	} else if c.Has(curlBodies...) && (!c.Has("-G") || c.Has("--next", "-F", "--form-string")) {
		method = "POST"
	}
	for _, named := range c.Values("-X") {
		if named = strings.ToUpper(named); named != "GET" && method != "DELETE" {
			if named != "HEAD" && named != "OPTIONS" || method == "GET" {
				method = named
			}
		}
	}
	return method
}

// curlUploads returns the files whose contents an option sends.
func curlUploads(f pdk.Flag) []string {
	value := f.Value()
	switch {
	case f.Is("-T") && value == ".":
		return []string{"-"}
	case f.Is("-T"):
		if before, rest, ok := strings.Cut(value, "{"); ok {
			choices, after, _ := strings.Cut(rest, "}")
			files := strings.Split(choices, ",")
			for i := range files {
				files[i] = before + files[i] + after
			}
			return files
		}
		return []string{value}
	case f.Is("-d", "--data-ascii", "--data-binary", "--json", "-H", "--proxy-header", "--url"):
		if file, ok := strings.CutPrefix(value, "@"); ok {
			return []string{file}
		}
	case f.Is("--data-urlencode", "--url-query", "--variable"):
		if _, file, ok := strings.Cut(value, "@"); ok && !strings.Contains(value, "=") {
			return []string{file}
		}
	case f.Is("-b") && value != "" && !strings.Contains(value, "=") && pdk.Within(value, pdk.FilePath):
		return []string{value}
	case f.Is("-F"):
		return formFiles(value)
	}
	return nil
}

// formFiles returns the files in a form field such as name=@a,b;type=text/plain.
func formFiles(field string) (files []string) {
	_, content, _ := strings.Cut(field, "=")
	for i, part := range strings.Split(content, ";") {
		part, isHeader := strings.CutPrefix(strings.TrimSpace(part), "headers=")
		mayNameFile := i == 0 || isHeader
		if !mayNameFile || len(part) < 2 || !has.Prefix(part, "@", "<") {
			continue
		}
		for file := range strings.SplitSeq(part[1:], ",") {
			files = append(files, strings.Trim(file, `"`))
		}
	}
	return files
}

func curlOutputs(c *pdk.Call, urls []string) {
	for _, file := range c.Values("-D", "-c", "--trace", "--trace-ascii", "--stderr", "--etag-save", "--libcurl", "--hsts", "--alt-svc", "--ssl-sessions") {
		if file != "" && file != "%" { // the latter is standard error
			save(c, file)
		}
	}
	files := c.Values("-o")
	if c.Has("-O", "--remote-name-all") {
		for _, url := range urls {
			files = append(files, remoteName(url))
		}
	}
	for _, file := range files {
		if strings.ContainsAny(file, "#{[") {
			c.NotUnderstood("the file name " + file + ", which curl fills in")
		}
		// Unlike a working folder, this one goes before an absolute path too.
		dirs := c.Values("--output-dir")
		for _, dir := range dirs {
			if file != "-" && file != "" {
				save(c, dir+"/"+file)
			}
		}
		if file != "" && (len(dirs) == 0 || c.Has("--next")) {
			save(c, file)
		}
	}
}
