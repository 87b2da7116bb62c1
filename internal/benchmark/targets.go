package main

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"time"

	_ "github.com/go-sql-driver/mysql"

	"github.com/nextkey/nextkey"
)

// client runs a statement, and returns how many rows it has given or changed.
type client func(sql string) int

// target is somewhere to run SQL: an empty database.
type target struct {
	connect func() client
	// concurrent tells that its clients can be used by several goroutines, and block when they wait.
	concurrent bool
	close      func()
}

func library() target {
	db, sessions := must(nextkey.New(nextkey.Options{})), 0
	return target{close: db.Close, connect: func() client {
		sessions++
		session := db.Session(fmt.Sprint(sessions))
		return func(sql string) int {
			result := must(session.Exec(sql))
			return len(result.Rows) + int(result.Affected)
		}
	}}
}

// protocol is the same client for MySQL and for nextkey serve.
func protocol(dsn string) target {
	ctx, pool := context.Background(), must(sql.Open("mysql", dsn))
	database := fmt.Sprint("benchmark_", os.Getpid())
	must(pool.Exec("CREATE DATABASE " + database))
	var conns []*sql.Conn
	connect := func() client {
		conn := must(pool.Conn(ctx))
		conns = append(conns, conn)
		must(conn.ExecContext(ctx, "USE "+database))
		return func(statement string) (count int) {
			if statement[0] != 'S' {
				return int(must(must(conn.ExecContext(ctx, statement)).RowsAffected()))
			}
			rows := must(conn.QueryContext(ctx, statement))
			defer rows.Close()
			for rows.Next() {
				count++
			}
			check(rows.Err())
			return count
		}
	}
	return target{connect: connect, concurrent: true, close: func() {
		for _, conn := range conns {
			check(conn.Close())
		}
		must(pool.Exec("DROP DATABASE " + database))
		check(pool.Close())
	}}
}

// serve starts nextkey serve in a process of its own, as MySQL has.
func serve(program string) (dsn string, stop func()) {
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	address := free.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	check(free.Close())
	server := exec.Command(program, "serve", "--port", port)
	check(server.Start())
	stop = func() { _, _ = server.Process.Kill(), server.Wait() }
	for range 100 {
		if conn, err := net.Dial("tcp", address); err == nil {
			check(conn.Close())
			return "root@tcp(" + address + ")/", stop
		}
		time.Sleep(50 * time.Millisecond)
	}
	stop()
	log.Panic("nextkey serve does not listen")
	return "", nil
}
