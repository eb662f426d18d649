// The stock module holds the code of the everyday programs, of cloud and of toolchains,
// and runs the specs of every checker that has no module of its own. See ../README.md.
package main

import (
	"cchost/checkers/cloud"
	"cchost/checkers/stock/agents"
	"cchost/checkers/stock/databases"
	"cchost/checkers/stock/files"
	"cchost/checkers/stock/filters"
	"cchost/checkers/stock/formats"
	"cchost/checkers/stock/network"
	"cchost/checkers/stock/search"
	"cchost/checkers/stock/system"
	"cchost/checkers/stock/text"
	"cchost/checkers/stock/wrappers"
	"cchost/checkers/toolchains"
	"cchost/pdk"
)

func init() {
	pdk.Register(
		agents.Handlers,
		databases.Handlers,
		files.Handlers,
		filters.Handlers,
		formats.Handlers,
		network.Handlers,
		search.Handlers,
		system.Handlers,
		text.Handlers,
		wrappers.Handlers,

		// These are packaged apart, so that users can remove them.
		cloud.Handlers,
		toolchains.Handlers,
	)
	pdk.HandleLanguage("sql", databases.SQL)
}

func main() {}
