// Command server runs Engram, an HTTP service that recognises noisy codes and
// spoken words from very few examples. Run it with --help for the flags.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"
)

// version is set by the linker in a release.
var version string

type commands struct {
	Serve       serveCommand       `cmd:"" default:"withargs" help:"Serve the API. This is the default command."`
	Healthcheck healthcheckCommand `cmd:"" help:"Exit with 0 if the server at --listen is ready."`
	Restore     restoreCommand     `cmd:"" help:"Fill a new store from a backup."`
	Salvage     salvageCommand     `cmd:"" help:"Fill a new store with what is left of a damaged SQLite file."`

	Version kong.VersionFlag `help:"Print the version."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second signal kills at once
	command := kong.Parse(&commands{},
		kong.Name("engram"),
		kong.Description("Engram recognises noisy codes and spoken words from very few examples.\n\n"+
			"While it runs, / is its console and /docs its API reference."),
		kong.Vars{"version": "engram " + buildVersion()},
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Help(helpWithServeFlags),
	)
	command.FatalIfErrorf(command.Run())
}

// helpWithServeFlags makes a bare --help show the default command's flags too.
func helpWithServeFlags(options kong.HelpOptions, ctx *kong.Context) error {
	if ctx.Selected() == nil {
		ctx.Model.Flags = append(ctx.Model.Flags, ctx.Model.DefaultCmd.Flags...)
	}
	return kong.DefaultHelpPrinter(options, ctx)
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
