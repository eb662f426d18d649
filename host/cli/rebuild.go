package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"cchost/host/internal/config"
	"cchost/host/internal/dev/bundler"
	"cchost/host/internal/embedded"
	"cchost/host/internal/facts/disk"
	"cchost/host/internal/policy"
	"cchost/host/internal/server"
)

// After `go install` has brought other checkers, the hook has them built in the background. A project can
// choose the hook's environment, and so its compiler. So the build takes only what `cchost init` has noted.

var errBuilding = errors.New("the checkers of this version are being built: try again in a minute, or run `cchost init` in a terminal")

const (
	toolchainFile, toolchainFormat = "toolchain.json", 1
	// An attempt's file is locked while it runs, has its error if it fails, and is removed if it succeeds.
	attemptFiles = "rebuild-*.log"
)

// A toolchain is where the user's Go is.
type toolchain struct {
	Format  int    `json:"format"`
	Root    string `json:"GOROOT"`
	Modules string `json:"GOMODCACHE"`
	Cache   string `json:"GOCACHE"`
}

// isExposed reports whether a part of it lies where an agent could edit, unasked, what the next build runs.
func (t toolchain) isExposed(home, project string) bool {
	var files disk.Resolver
	within := func(name, dir string) bool {
		return dir != "" && (disk.Within(path.Clean(name), dir) || disk.Within(files.Resolve(name).Path, files.Resolve(dir).Path))
	}
	return slices.ContainsFunc([]string{t.Root, t.Modules, t.Cache}, func(part string) bool {
		inTemp := slices.ContainsFunc(append([]string{os.TempDir()}, policy.TempFolders...), func(temp string) bool { return within(part, temp) })
		return within(part, project) || inTemp && !disk.Within(files.Resolve(part).Path, files.Resolve(home).Path)
	})
}

// noteToolchain ignores errors: without the note, an upgrade only needs `cchost init`.
func noteToolchain(home, project string) {
	dataDir := config.DirsOf(home, "").Data
	cmd, found := exec.Command("go", "env", "-json", "GOROOT", "GOMODCACHE", "GOCACHE"), toolchain{Format: toolchainFormat}
	cmd.Dir = "/" // where no project picks another version
	if output, err := cmd.Output(); err == nil && json.Unmarshal(output, &found) == nil && !found.isExposed(home, project) && os.MkdirAll(dataDir, 0o700) == nil {
		data, _ := json.Marshal(found)
		_ = renameio.WriteFile(path.Join(dataDir, toolchainFile), data, 0o600, renameio.WithTempDir(dataDir))
	}
	attempts, _ := filepath.Glob(path.Join(disk.Escape(dataDir), attemptFiles))
	for _, name := range attempts {
		_ = os.Remove(name)
	}
}

// startRebuild makes one attempt for each program file, or another if that one
// was killed, and returns what to tell the user meanwhile.
func startRebuild(home string) error {
	dataDir := config.DirsOf(home, "").Data
	var noted toolchain
	data, _ := disk.ReadSettings(path.Join(dataDir, toolchainFile))
	self, _ := os.Executable()
	program, err := os.Stat(self)
	if err != nil || json.Unmarshal(data, &noted) != nil || noted.Format != toolchainFormat || !path.IsAbs(noted.Root) {
		return errNotBuilt
	}
	name := fmt.Sprintf("%s/rebuild-%d.log", dataDir, program.ModTime().UnixNano())
	attempt, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return errNotBuilt
	}
	defer attempt.Close()
	// The build inherits the lock with the file, and so holds it for as long as it lives.
	if err = syscall.Flock(int(attempt.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return errBuilding
	} else if info, statErr := attempt.Stat(); err != nil || statErr != nil || info.Size() > 0 {
		return errNotBuilt
	}
	cmd := server.Detached(self, "rebuild", path.Base(name))
	cmd.Stderr = attempt
	cmd.Env = []string{"HOME=" + home, "PATH=" + noted.Root + "/bin", "GOMODCACHE=" + noted.Modules, "GOCACHE=" + noted.Cache, "GOENV=off", "GOPROXY=off"}
	if err := cmd.Start(); err != nil {
		fmt.Fprintln(attempt, err)
		return errNotBuilt
	}
	return errBuilding
}

func rebuildCommand() *cobra.Command {
	return &cobra.Command{
		Use: "rebuild ATTEMPT", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dataDir := config.DirsOf(os.Getenv("HOME"), "").Data
			if isAttempt, _ := path.Match(attemptFiles, args[0]); embedded.Prebuilt || !isAttempt || !path.IsAbs(dataDir) {
				return errors.New("this command is for the hook; run `cchost init`")
			}
			if err := bundler.LocalIn(dataDir).Ensure(func() {}); err != nil {
				return err
			}
			return os.Remove(path.Join(dataDir, args[0]))
		},
	}
}
