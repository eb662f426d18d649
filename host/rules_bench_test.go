package host_test

import (
	"fmt"
	"strings"
	"testing"

	"cchost/host"
)

func BenchmarkManyRules(b *testing.B) {
	kinds := []string{
		"command = 'git push origin b%d'", "command = 'npm run s%d'", "command = 'python3 scripts/j%d.py'", "command = 'acme%d drop'", "command = './tools/t%d.sh'",
		"command = 'kubectl get r%d'", "command = 'make t%d'", "path = 'dir%d/**'", "effect = 'aws.s3.v%d'", "command = 'cat f%d'",
	}
	var rules strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&rules, "[[deny]]\n"+kinds[i%len(kinds)]+"\n", i)
	}
	w := newWorld(b)
	w.configure(layers{user: rules.String()})
	session := w.session(host.Default)
	for _, command := range []string{"ls", "git status", "cat README.md", "npm test", "make lint", "python3 src/x.py", "./x.sh", "kubectl get pods"} {
		b.Run(command, func(b *testing.B) {
			if d := session.Check(command); d.Verdict == host.Ask || d.Verdict == host.Deny {
				b.Fatal(d.Reason)
			}
			for b.Loop() {
				session.Check(command)
			}
		})
	}
}
