package blueprint

import (
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"cchost/host/internal/facts/disk"
	"cchost/host/internal/text"
)

// An Install is one copy of a plugin that Claude Code has installed.
type Install struct {
	// ID is NAME@MARKETPLACE, and AgentDir the agent's configuration folder.
	ID       string `json:"id"`
	AgentDir string `json:"agent_dir"`
	// Marketplace is where that comes from, and Revision changes with each update.
	Marketplace string `json:"marketplace"`
	Revision    string `json:"revision"`

	// Copy is the folder in the agent's cache. For a marketplace that is a folder, the agent runs Source instead.
	Copy, Source string `json:"-"`
}

// Installed lists the plugins in the agent's configuration folder.
func Installed(read disk.Reader, agentDir string) (all []Install, err error) {
	var installed struct {
		Plugins map[string][]struct{ InstallPath, Version, GitCommitSha string }
	}
	var markets map[string]struct {
		Source          map[string]any
		InstallLocation string
	}
	if err := errors.Join(readJSON(read, agentDir+"/plugins/installed_plugins.json", &installed), readJSON(read, agentDir+"/plugins/known_marketplaces.json", &markets)); err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(installed.Plugins)) {
		name, marketName, _ := strings.Cut(id, "@")
		market := markets[marketName]
		origin, _ := json.Marshal(market.Source)
		var local map[string]string
		if market.Source["source"] == "directory" {
			local, _ = readMarketplace(read, market.InstallLocation) // without it, the copy is all there is
		}
		for _, c := range installed.Plugins[id] {
			install := Install{id, agentDir, string(origin), c.Version + " " + c.GitCommitSha + " " + c.InstallPath, c.InstallPath, local[name]}
			if path.IsAbs(c.InstallPath) && !slices.Contains(all, install) {
				all = append(all, install)
			}
		}
	}
	return all, nil
}

// Dirs returns the folders that the agent may run the plugin from, the likeliest first.
func (i Install) Dirs() []string {
	return slices.DeleteFunc([]string{i.Source, i.Copy}, func(dir string) bool { return dir == "" })
}

// dataDir is the folder that the agent keeps for the plugin's own files.
func (i Install) dataDir() string {
	return i.AgentDir + "/plugins/data/" + strings.Map(func(r rune) rune {
		if strings.ContainsRune(text.WordCharacters, r) {
			return r
		}
		return '-'
	}, i.ID)
}

// updates reports whether the agent has installed this in place of the earlier one, from the same marketplace.
func (i Install) updates(earlier Install) bool {
	_, market, _ := strings.Cut(i.ID, "@")
	var files disk.Resolver
	isSameMarket := i.Marketplace == earlier.Marketplace && i.Marketplace != "null"
	return i.Revision != earlier.Revision && isSameMarket &&
		disk.Within(files.Resolve(i.Copy).Path, files.Resolve(i.AgentDir+"/plugins/cache/"+market).Path)
}
