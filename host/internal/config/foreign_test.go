package config

import (
	"strings"
	"testing"
)

func TestIsForeign(t *testing.T) {
	// Lines are separated by " / ".
	for source, want := range map[string]bool{
		`[board] / size = 8`:                        true,
		`format = 1 / [board] / size = 8`:           true,
		`format = "svg" / title = "a"`:              true,
		`format = 2`:                                true,
		`[[checks]] / name = "a" / command = "b"`:   true,
		`[tool.lint] / strict = true`:               true,
		`[board] / size = = 8 / allow = true`:       true,
		``:                                          false,
		`# only a comment`:                          false,
		`oops`:                                      false,
		`format = 1`:                                false,
		`[board] / [[deny]]`:                        false,
		`[[Deny]] / command = "a"`:                  false,
		`[[dney]] / command = "a"`:                  false,
		`[[aks]] / command = "a"`:                   false,
		`profil = "ci"`:                             false,
		`[path] / secret = ["a"]`:                   false,
		`[[block]] / effect = "git.push"`:           false,
		`format = 1 / [[block]] / command = "make"`: false,
		`format = 1 / [program.a]`:                  false,
		`format = 2 / [[deny] / tool = "a"`:         false,
	} {
		if got := IsForeign([]byte(strings.ReplaceAll(source, " / ", "\n"))); got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}
