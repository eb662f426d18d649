package steps

import (
	"slices"
	"strings"
)

var (
	obeyed = strings.Fields(`HOME SHELL TMPDIR PAGER MANPAGER EDITOR VISUAL BROWSER LESS LESSOPEN LESSCLOSE KUBECONFIG
		GOFLAGS GOROOT GOPATH GOPROXY GOTOOLCHAIN GOENV CC CXX CFLAGS LDFLAGS MAKEFLAGS MANPATH CLASSPATH AWKPATH
		PERL5LIB PERL5OPT RUBYLIB RUBYOPT RUSTFLAGS VIRTUAL_ENV PGHOST PGSERVICE PSQLRC TAR_OPTIONS GREP_OPTIONS
		HTTP_PROXY HTTPS_PROXY ALL_PROXY http_proxy https_proxy all_proxy
		GOCACHEPROG GEM_HOME GEM_PATH BUNDLE_GEMFILE VOLTA_HOME DEVELOPER_DIR PKG_CONFIG_PATH CPATH
		LIBRARY_PATH GNUPGHOME MANOPT MANROFFOPT PGHOSTADDR PGOPTIONS MYSQL_HOST GITLAB_HOST CONTAINER_HOST VAULT_ADDR
		GOOGLE_APPLICATION_CREDENTIALS`)
	obeyedPrefixes = strings.Fields(`LD_ DYLD_ XDG_ GIT_ GH_ SSH_ SSL_ CURL_ DOCKER_ AWS_ CLOUDSDK_ AZURE_ TF_ HELM_
		NODE_ NPM_ npm_ PYTHON PIP_ UV_ CARGO_ RUSTC RUSTUP_ JAVA_ RIPGREP_ BAT_
		DBUS_ SYSTEMD_ HOMEBREW_ ASDF_ MISE_ PYENV_ RBENV_ CONDA_`)
)

// MayBeObeyed reports whether programs obey a variable that the user's environment may
// well export. A plain assignment to it then reaches them, and so belongs in [Step.Env].
func MayBeObeyed(name string) bool {
	return slices.Contains(obeyed, name) || slices.ContainsFunc(obeyedPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
