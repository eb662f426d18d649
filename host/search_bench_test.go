package host_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"cchost/host"
	"cchost/host/internal/dev/fixture"
)

// BenchmarkSearch judges a recursive search of 50,000 files in 5,000 folders. One file in ten has settings.
func BenchmarkSearch(b *testing.B) {
	w := newWorld(b)
	settings := strings.Repeat("service:\n  name: orders\n  image: registry.example.com/orders:1.2\n  token: ${TOKEN}\n", 20)
	for i := range 50_000 {
		name, text := fmt.Sprintf("f%d.go", i%10), ""
		if i%10 == 0 {
			name, text = "values.yaml", settings
		}
		fixture.Write(b, fmt.Sprintf("%s/services/s%d/pkg/p%d/%s", w.project, i/500, i/10%50, name), text)
	}
	session := w.session(host.Default)
	session.Check("grep x notes.txt")
	start := time.Now()
	if d := session.Check("grep -rn TODO ."); d.Verdict != host.Allow {
		b.Fatal(d.Reason)
	}
	first := time.Since(start)
	for b.Loop() {
		session.Check("grep -rn TODO .")
	}
	b.ReportMetric(float64(first.Milliseconds()), "ms/first")
}
