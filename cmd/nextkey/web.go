package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/nextkey/nextkey/internal/version"
	"github.com/nextkey/nextkey/internal/web"
)

func init() { root.AddCommand(webCommand()) }

func webCommand() *cobra.Command {
	var server web.Server
	var port uint16
	var isWorker bool
	command := &cobra.Command{
		Use:   "web",
		Short: "Serve lessons and an editor to a browser on this machine",
		Long: `Serve a page with lessons, an editor, and buttons to run and explore a scenario.
It listens on 127.0.0.1 only, and needs no network. Ctrl-C stops it.`,
		Example: `  nextkey web
  nextkey web --port 0 --mysql 8.0 --timeout 1m`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if isWorker {
				return web.Work(os.Stdin, os.Stdout)
			}
			return serveLessons(server, port)
		},
	}
	flags := command.Flags()
	flags.Uint16Var(&port, "port", 3380, "the `port` to listen on, or 0 for any that is free")
	flags.StringVar(&server.MySQL, "mysql", "8.4", "the `version` that is chosen at first: 8.0, 8.4 or 9.6")
	flags.DurationVar(&server.Timeout, "timeout", 10*time.Second, "how long one run or exploration may take")
	flags.BoolVar(&isWorker, "worker", false, "do one job of a server")
	_ = flags.MarkHidden("worker")
	return command
}

func serveLessons(server web.Server, port uint16) error {
	if _, err := version.Parse(server.MySQL); err != nil {
		return err
	}
	if server.Timeout <= 0 {
		return errors.New("--timeout must be more than 0")
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	server.Worker = []string{self, "web", "--worker"}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return fmt.Errorf("%w; --port chooses another", err)
	}
	ctx := interruptible()
	fmt.Printf("Open http://%s/ in a browser. Ctrl-C stops the server.\n", listener.Addr())
	return server.Serve(ctx, listener)
}
