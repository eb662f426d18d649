package cli

import (
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// stampedVersion is set by the Makefile, to what packaging/version prints.
var stampedVersion string

const unknownVersion = "unknown"

// version names the tag or the commit, and ends in "dirty" if files differed from it.
func version() string {
	if stampedVersion != "" {
		return stampedVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return unknownVersion
}

func versionDetails() string {
	name, details := version(), runtime.Version()+" "+runtime.GOOS+"/"+runtime.GOARCH
	if name == unknownVersion {
		details = "built without version information, " + details
	}
	return name + " (" + details + ")"
}

func versionCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Show the tag or commit that cchost was built from",
		Args:  noArgs,
		RunE: func(*cobra.Command, []string) error {
			if asJSON {
				return printJSON(map[string]string{"version": version(), "go": runtime.Version(), "os": runtime.GOOS, "arch": runtime.GOARCH})
			}
			say("cchost version %s", versionDetails())
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
