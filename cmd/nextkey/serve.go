package main

import (
	"context"
	"fmt"
	"net"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/nextkey/nextkey/server"
)

func init() { root.AddCommand(serveCommand()) }

func serveCommand() *cobra.Command {
	var m model
	var port int
	command := &cobra.Command{
		Use:   "serve",
		Short: "Let real MySQL clients connect",
		RunE: func(*cobra.Command, []string) error {
			s, err := server.New(server.Options{Options: m.Options})
			if err != nil {
				return err
			}
			defer s.Close()
			listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
			if err != nil {
				return err
			}
			context.AfterFunc(interruptible(), s.Close)
			fmt.Println("Listening on", listener.Addr())
			return s.Serve(listener)
		},
	}
	m.addFlags(command)
	command.Flags().IntVar(&port, "port", 3307, "the `port` to listen on; 0 takes a free one")
	return command
}
