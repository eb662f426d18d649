// Package groundtruth holds a proof, as tests: every command that cchost allows
// is really run, with the real programs, and must change nothing and show no secret.
//
// The commands are the cases of the repository and seeded mutations of their
// flags. They run under bubblewrap, with no network, a read-only system and a
// throwaway home folder full of canaries. cchost judges them in a sandbox with
// the same mounts, so that a path means the same to both.
//
// A command is also run in a hostile world. strace shows which files it looks for
// in scratch and the project; those places are filled from testdata/traps.txtar;
// cchost is asked again, and if it still allows the command no trap may go off.
// Further worlds have canaries in git, settings and variables, or a failing mktemp.
//
// CCHOST_PROOF_TRAPS is a pattern for the programs that are run among traps, and
// CCHOST_PROOF_USES how many commands of each. CCHOST_PROOF_PROGRAMS is the folder
// that .ci/programs has filled. CCHOST_PROOF_MUTANTS sets how many mutants run,
// and CCHOST_PROOF_SEED which. CCHOST_PROOF_SWEEP is a pattern for the programs
// whose every flag is tried.
package groundtruth
