package main

import (
	"slices"
	"strings"
	"testing"

	"cchost/pdk"
)

func findings(language, file, text string) []pdk.Effect {
	effects := pdk.Check(&pdk.Request{Program: language, Code: &pdk.Code{Language: language, File: file, Text: text}}, nil).Effects
	return slices.DeleteFunc(effects, func(e pdk.Effect) bool { return e.Kind == pdk.Compute })
}

// Each script has one command, in its last line, after text that only looks like one.
func TestScripts(t *testing.T) {
	for language, text := range map[string]string{
		perl: "=pod\n\ndon't `rm x`\n\n=cut\nprint <<'END';\nit's system('rm x')\nEND\nmy $n = $#a / 2; s{'}{`}g;\nsystem('git push');",
		ruby: "=begin\n`rm x`\n=end\nputs <<~END\n  it's `rm x`\nEND\nputs \"#{a[\"'\"]}\" if b =~ /'/\ndef system(c) end\nsystem 'git push'",
		php:  "<?php // it's\n/* system('rm x'); */ ?> don't `rm x` <?php\n$o->system('rm x');\nsystem('git push');",
	} {
		effects, line := findings(language, "tool", text), 1+strings.Count(text, "\n")
		if len(effects) != 1 || effects[0].Command.Script != "git push" || effects[0].Source.Line != line {
			t.Errorf("%s: got %+v", language, effects)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(`open(F, ">$ENV{HOME}/x"); s{a}{b}; print $ENV{A}, <<E;` + "\nx\nE\n")
	f.Add(`FileUtils.rm_rf File.join(Dir.home, "#{a}"); %x(ls); p ENV["A"]; File.read(File.expand_path("~"))`)
	f.Add(`$a = "x{$b}"; /* c */ fopen($a . 'y', 'w'); ?> <?php echo getenv();`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, language := range []string{perl, ruby, php} {
			for _, e := range findings(language, "", text) {
				if slices.Contains(e.Paths, "") {
					t.Errorf("an empty path in %+v", e)
				}
			}
		}
	})
}
