package sandbox

import "cchost/pdk"

// upgrade completes the reply of a checker that is written for ABI version 1.
// What that version could not say is taken in its strictest sense.
func upgrade(reply *pdk.Reply, args []string) {
	upgradeOutput(reply.Prints)
	for i := range reply.Effects {
		switch e := &reply.Effects[i]; {
		case e.Kind == pdk.Unknown && e.Cause == "":
			e.Cause, e.Blame = pdk.UnknownVerb, pdk.SharingHoles(args, e.Phrase)
		case e.Kind == pdk.Repository:
			e.Replay = pdk.Unsafe
		case e.Command != nil:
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
