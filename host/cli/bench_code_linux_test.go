package cli_test

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// BenchmarkHookOnCode sends new snippets and everyday commands by turns, and reports by how much their medians differ.
func BenchmarkHookOnCode(b *testing.B) {
	for _, c := range []struct{ language, snippet string }{
		{"Python", `python3 -c "
import json
from collections import Counter
with open('data%d.json') as f:
    data = json.load(f)
kinds = Counter(item.get('type', 'unknown') for item in data['items'])
for kind, count in kinds.most_common(10):
    print(f'{kind:<20} {count:>4}')
"`},
		{"JavaScript", `node -e "
const d = JSON.parse(require('fs').readFileSync('data%d.json', 'utf8'));
for (const [name, items] of Object.entries(d)) console.log(name, items.filter(x => x.ok).length)
"`},
	} {
		b.Run(c.language, func(b *testing.B) {
			u := benchUser(b)
			u.want("allow", fmt.Sprintf(c.snippet, -1))
			var plain, code []time.Duration
			for b.Loop() {
				round := len(plain)
				plain = append(plain, u.timed(u.command("cchost-hook"), u.payload(newCommand(round))))
				code = append(code, u.timed(u.command("cchost-hook"), u.payload(fmt.Sprintf(c.snippet, round))))
			}
			slices.Sort(plain)
			slices.Sort(code)
			usual, own := plain[len(plain)/2], code[len(code)/2]
			b.ReportMetric(float64(own), "ns/op")
			b.ReportMetric(float64(own)/float64(usual), "x-command")
			b.ReportMetric(float64(own-usual)/float64(time.Millisecond), "ms-more")
		})
	}
}
