package main

import (
	"fmt"
	"runtime"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/viewer/workbench"
	"github.com/spf13/cobra"
)

func newServeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "serve FOLDER",
		Short: "Open a workbench in the browser: watch, correct, label and define",
		Long: "Open the browser on a folder of clips. There you can watch and search them, correct what was perceived,\n" +
			"label events, write verbs and download the results. All is saved in the folder, as the files that the commands read.\n\n" +
			"The first line printed is the address. It works only on this computer, and until you press Ctrl-C.",
		Example: "  abigail serve clips\n  abigail serve --no-open --port 8765 clips",
		Args:    cobra.ExactArgs(1),
	}
	flags, jobs := command.Flags(), addJobsFlag(command)
	noOpen := flags.Bool("no-open", false, "only print the address, and start no browser")
	port := flags.Uint16("port", 0, "listen on this `number` of 127.0.0.1 (default: any that is free)")
	lexicon := flags.String("lexicon", "", "the `file` in the folder that holds your verbs (default: the only .ev file there, or my-verbs.ev)")
	maxUpload := flags.Uint32("max-upload", 1024, "the largest file that may be dropped on the page, in `MiB`")
	command.RunE = func(command *cobra.Command, args []string) error {
		server, err := workbench.Listen(workbench.Options{
			Folder: args[0], Lexicon: *lexicon, Port: int(*port), Jobs: jobs.count(), MaxUpload: int64(*maxUpload) << 20, Version: version(),
		})
		if err != nil {
			return err
		}
		const threadsForPages = 2 // or a request would queue behind the jobs, which never rest
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + threadsForPages)
		fmt.Fprintln(console.Stdout, server.Address())
		command.PrintErrln("The workbench is at that address for as long as this runs. Press Ctrl-C to stop it; your work is saved as you go.")
		if !*noOpen {
			go func() {
				if err := workbench.OpenBrowser(server.Address()); err != nil {
					console.Warn(fmt.Sprintf("no browser could be started (%v); copy the address into one", err))
				}
			}()
		}
		return server.Serve(command.Context())
	}
	return command
}
