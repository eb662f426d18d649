package host_test

import "testing"

func TestHugeExpansionsAreRefused(t *testing.T) {
	newWorld(t).expect(`
		read        echo {1..1000000} {a..z}{1..1000}
		read        for i in {1000000..1}; do :; done
		failure     echo {0..1000000}
		failure     echo {999999999..1}
		failure     for i in {1..999999999}; do :; done
		failure     echo {1..1000}{a,b}{1..501}
		failure     echo {x,{1..600000},{1..600000}}
		failure     echo {1..999999999}{1..999999999}{1..999999999}
		catastrophe echo {1..999999999}; rm -rf /
		read        ls /**/nothing-like-it
		failure     zsh -fc 'ls /**/*'
		failure     shopt -s globstar; cd / && ls **/x
		failure     shopt -s globstar; ls /**`)
}
