package finding

// The ids that the facts give. Rules name them, so they are stored data.
const (
	ObeysScratch    = "scratch.obey"
	ObeysLink       = "link.obey"
	OutlivesCall    = "shell.detached"
	UnreadScript    = "script.unread"
	SecretRead      = "secret.read"
	SecretWrite     = "secret.write"
	SecretVariable  = "secret.variable"
	SecretSend      = "secret.send"
	ProtectedWrite  = "protected.write"
	TreeDelete      = "tree.delete"
	WorkOverwrite   = "work.overwrite"
	DownloadRun     = "download.run"
	PrivateVariable = "shell.variable"
	Unpredictable   = "shell.unknown"
	FailedCheck     = "cchost.failure"
	UnknownTool     = "tool.unknown"
)

// IDs lists the ids that rules can name besides those of checkers: the above, and those of the front ends.
var IDs = []string{
	ObeysScratch, ObeysLink, OutlivesCall, UnreadScript, SecretRead, SecretWrite, SecretVariable, SecretSend, ProtectedWrite, TreeDelete, WorkOverwrite, DownloadRun,
	"shell.read", PrivateVariable, "shell.write", "shell.network", "shell.file", "shell.computed", Unpredictable, "eval.computed",
	"set.dump", "export.dump", "declare.dump", "typeset.dump", "local.dump", "readonly.dump", "tool.*",
}
