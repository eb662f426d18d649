package host_test

import (
	"fmt"
	"testing"

	"cchost/host"
	"cchost/host/internal/dev/fixture"
)

// BenchmarkLoss judges deletes and discards in a repository of 50,000 clean files, beside a plain read.
func BenchmarkLoss(b *testing.B) {
	w := newWorld(b)
	for i := range 50_000 {
		fixture.Write(b, fmt.Sprintf("%s/services/s%d/p%d/f%d.go", w.project, i/500, i/10%50, i%10), fmt.Sprint(i))
	}
	fixture.Shell(b, w.home, "git add -A && git -c user.name=dev -c user.email=dev@example.com -c gc.auto=0 commit -qm all && git gc -q && sleep 1 && git status")
	session := w.sessionNamed("bench")
	for _, command := range []string{
		"cat notes.txt", "rm services/s1/p1/f1.go", "rm -r services/s1", "git restore services/s1/p1/f1.go",
		"git checkout HEAD -- services/s1", "git clean -fd", "git reset --hard",
	} {
		b.Run(command, func(b *testing.B) {
			if d := session.Check(command); d.Class != host.Read && d.Class != host.Edit && d.Class != host.Task {
				b.Fatal(d.Reason)
			}
			for b.Loop() {
				session.Check(command)
			}
		})
	}
}
