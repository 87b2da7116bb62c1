package scenario_test

import (
	"fmt"
	"log"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/scenario"
)

func Example() {
	s, err := scenario.Parse(`
		CREATE TABLE t (id INT PRIMARY KEY);
		INSERT INTO t VALUES (10), (15);

		A: BEGIN;
		A: SELECT * FROM t WHERE id = 12 FOR UPDATE;
		B: INSERT INTO t VALUES (13);
		A: COMMIT;
	`)
	if err != nil {
		log.Fatal(err)
	}
	trace, err := s.Run(nextkey.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range trace.Steps {
		fmt.Println(step.Session, step.Outcome.Status, step.Waits, len(step.Resumed))
	}
	// Output:
	// A ok [] 0
	// A ok [] 0
	// B waiting [{B A}] 0
	// A ok [] 1
}
