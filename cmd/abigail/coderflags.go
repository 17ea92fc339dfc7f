package main

import (
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/spf13/cobra"
)

// coderFlags are the flags of a command that reads coders' files.
type coderFlags struct {
	mapping     string
	tiers       []string
	ignoreRoles bool
}

func addCoderFlags(command *cobra.Command) *coderFlags {
	f := &coderFlags{}
	command.Flags().StringVar(&f.mapping, "map", "", "JSON `file` that translates the coders' names of tiers, labels and objects")
	command.Flags().StringArrayVar(&f.tiers, "tier", nil, "read only the tier with this `name` or number (repeatable)")
	command.Flags().BoolVar(&f.ignoreRoles, "ignore-roles", false, "match events by verb and time alone, whoever takes part")
	return f
}

func (f *coderFlags) scheme(lexicon *events.Lexicon) (scheme annotation.Scheme, err error) {
	scheme = annotation.Scheme{Lexicon: annotation.LexiconVerbs(lexicon), Tiers: f.tiers}
	if f.mapping != "" {
		scheme.Mapping, err = annotation.ReadMapping(f.mapping)
	}
	return scheme, err
}

func addLabelsFlag(command *cobra.Command, path *string) {
	command.Flags().StringVar(path, "labels", "", "take the labels from this folder or file (`path`), not from beside the movies")
}
