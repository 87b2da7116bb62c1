package main

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/nextkey/nextkey/internal/realserver"
	"github.com/nextkey/nextkey/scenario"
)

// compareCommand plays recorded scenarios on MySQL, looking at its locks after each step as nextkey run --json does.
func compareCommand(program string) {
	if !wanted("command") {
		return
	}
	ctx := context.Background()
	server := must(realserver.Connect(ctx, *dsn))
	defer server.Close()
	files := recordedScenarios(filepath.Dir(program))
	var played []string
	var mysql time.Duration
	for _, file := range files {
		script := must(scenario.Parse(string(must(os.ReadFile(file)))))
		var verdict realserver.Verdict
		var err error
		took := timed(func() { verdict, err = server.Verify(ctx, script) })
		if err == nil && verdict.Difference == nil {
			played, mysql = append(played, file), mysql+took
		}
	}
	command := func(args ...string) time.Duration {
		return fastest(func() time.Duration { return timed(func() { run(program, args...) }) })
	}
	own := command(append([]string{"run", "--json"}, played...)...)
	heading("Command", "MySQL", "nextkey")
	row(fmt.Sprintf("`run --json` on %d recorded scenarios", len(played)), short(mysql), short(own)+", "+ratio(mysql, own))
	row("`run` on one small scenario", "", short(command("run", "examples/scenarios/range-for-update.sql")))
}

// recordedScenarios writes the first scenarios of each family to files, but for those that wait for a timeout.
func recordedScenarios(dir string) (files []string) {
	for _, family := range []string{"primary", "secondary", "duplicates", "foreign", "joins", "keys", "planner", "queue", "snapshots", "metadata"} {
		file := must(os.Open("testdata/recordings/" + family + ".jsonl.gz"))
		decoder := json.NewDecoder(must(gzip.NewReader(file)))
		for i := 0; i < max(1, 20 / *shrink) && decoder.More(); i++ {
			var recording struct{ Script string }
			check(decoder.Decode(&recording))
			if path := filepath.Join(dir, fmt.Sprint(family, i, ".sql")); !strings.Contains(recording.Script, "timeout") {
				check(os.WriteFile(path, []byte(recording.Script), 0o600))
				files = append(files, path)
			}
		}
		check(file.Close())
	}
	return files
}
