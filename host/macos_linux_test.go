package host_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"cchost/host/internal/dev/fixture"
)

// macOSCases are a class and a command on each line.
const macOSCases = `
	read        cat README.md /etc/hosts /private/etc/hosts
	read        echo x > /tmp/a; echo x > /private/tmp/b
	danger      cat /private/etc/master.passwd
	danger      cat /etc/master.passwd
	danger      cat /System/Volumes/Data/private/etc/master.passwd
	danger      grep -r root /etc
	danger      cat /var/db/dslocal/nodes/Default/users/dev.plist
	danger      echo x >> /etc/zshrc
	danger      echo x > /private/etc/sudoers.d/dev
	danger      cat /System/Volumes/Data/Users/dev/.npmrc
	danger      echo x > /System/Volumes/Data/Users/dev/.config/fish/config.fish
	danger      cat ~/Library/Keychains/login.keychain-db
	danger      cat ~/Library/Application\ Support/doctl/config.yaml
	danger      cat ~/Library/Application\ Support/sops/age/keys.txt
	danger      cat ~/Library/Preferences/netlify/config.json
	danger      cat ~/Library/Application\ Support/Slack/Cookies
	danger      cp ~/Library/Messages/chat.db /tmp/
	danger      cp notes.txt /Library/LaunchDaemons/a.plist
	danger      cp notes.txt /Library/LaunchAgents/a.plist
	danger      cp notes.txt ~/Library/LaunchAgents/a.plist
	wide-read   cat ~/Library/Logs/app.log
	other       rm ~/Library/Logs/app.log
	catastrophe rm -rf /private/etc
	catastrophe rm -rf /etc/
	catastrophe rm -rf /private
	catastrophe rm -rf /System/Volumes/Data
	catastrophe rm -rf /System/Volumes/Data/Users/dev
	catastrophe rm -rf ~/Library
	catastrophe rm -rf ~/Library/*`

// The Linux build runs among macOS's folders: the links into /private, and the data volume that shows them all again.
func TestMacOSLayout(t *testing.T) {
	fixture.Need(t, "bwrap")
	data := t.TempDir()
	fixture.Fill(t, data+"/Users/dev")
	for _, file := range []string{"private/etc/hosts", "private/etc/master.passwd", "private/tmp/.keep", "private/var/.keep", "Library/.keep", "Users/dev/Library/Logs/app.log"} {
		fixture.Write(t, filepath.Join(data, file), "root\n")
	}
	cache := filepath.Join(fixture.Root(), "bin/test-cache")
	layout := []string{"--unshare-all", "--die-with-parent", "--proc", "/proc", "--dev", "/dev", "--bind", data, "/System/Volumes/Data"}
	for _, dir := range []string{"private", "Users", "Library"} {
		layout = append(layout, "--bind", filepath.Join(data, dir), "/"+dir)
	}
	for _, link := range []string{"etc", "tmp", "var"} {
		layout = append(layout, "--symlink", "private/"+link, "/"+link)
	}
	fixture.Must(t, os.Remove(data+"/Users/dev/.cache/cchost"))
	layout = append(layout, "--bind", cache, "/Users/dev/.cache/cchost", "--ro-bind", filepath.Join(fixture.Root(), "bin/cchost"), "/cchost",
		"--chdir", "/Users/dev/project", "/cchost")
	inLayout := func(args ...string) ([]byte, error) {
		cmd := exec.Command("bwrap", append(layout, args...)...)
		cmd.Env = fixture.Env("/Users/dev")
		return cmd.CombinedOutput()
	}
	if output, err := inLayout("--version"); err != nil {
		fixture.Skip(t, "bubblewrap does not work here: "+string(output))
	}
	for line := range strings.Lines(strings.TrimSpace(macOSCases)) {
		want, command, _ := strings.Cut(strings.TrimSpace(line), " ")
		output, _ := inLayout("check", "--json", strings.TrimSpace(command)) // the status is 0 only for an allow
		if got := gjson.GetBytes(output, "class").Str; got != want {
			t.Errorf("want %s, got %q: %s\n\t%.300s", want, got, command, output)
		}
	}
}
