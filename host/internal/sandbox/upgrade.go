package sandbox

import "cchost/pdk"

// upgrade turns a reply of ABI version 1 into one of today's.
func upgrade(reply *pdk.Reply) {
	upgradeOutput(reply.Prints)
	for i := range reply.Effects {
		if e := &reply.Effects[i]; e.Command != nil {
			upgradeOutput(e.Command.Items)
		}
	}
}

// upgradeOutput reads the two words that version 1 put into the text.
func upgradeOutput(o *pdk.Output) {
	switch {
	case o == nil:
	case o.Kind == pdk.PathList && o.Text == "names":
		o.NamesInFolders, o.Text = true, ""
	case o.Kind == pdk.InputLines && o.Text == "one":
		o.AtMostOne, o.Text = true, ""
	}
}
