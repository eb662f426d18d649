package files

import (
	"strings"

	"cchost/checkers/internal/report"
	"cchost/pdk"
)

func mktemp(c *pdk.Call) {
	template := "tmp.XXXXXX"
	if len(c.Operands) > 0 {
		template = c.Operands[0]
	}
	name, dir := template+c.Value("--suffix"), c.Value("-p", "--tmpdir")
	// The host takes a failure for an accident, so the command must not be able to bring one on.
	suffixFits := !c.Has("--suffix") || strings.HasSuffix(template, "XXX")
	succeeds := len(c.Operands) <= 1 && strings.Contains(template, "XXX") && suffixFits
	if dir == "" && (len(c.Operands) == 0 || c.Has("-t", "-p", "--tmpdir")) {
		// A new name in the temp folder changes nothing that matters.
		if !isPlainName(name) {
			c.NotUnderstood("the template " + name)
		} else if succeeds {
			c.Prints = &pdk.Output{Kind: pdk.TempPath}
		}
		return
	}

	parent, base, ok := splitPath(pdk.Join(dir, name))
	if at := strings.LastIndex(base, "XXX"); ok && at >= 0 {
		report.Write(c, pdk.Create, parent+"/"+strings.TrimRight(base[:at], "X")+pdk.Token+base[at+len("XXX"):])
	} else {
		report.Write(c, pdk.Create, pdk.Join(dir, name))
	}
	// With -t, TMPDIR outranks the folder given.
	isPlainTemplate := ok && strings.Contains(base, "XXX") && isPlainName(base)
	if isPlainTemplate && succeeds && !c.Has("-t") {
		c.Prints = &pdk.Output{Kind: pdk.TempPath, Text: parent}
	}
}

// isPlainName reports whether name stays one word, in one folder, and is no option.
func isPlainName(name string) bool {
	const longest = 200 // a longer one would make it fail at will
	isOneWord := pdk.Within(name, pdk.PlainWord) && !strings.ContainsAny(name, "/ \t\n*?['\"\\")
	fits := name != "" && len(name) <= longest
	return isOneWord && fits && name[0] != '-'
}
