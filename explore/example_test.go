package explore_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explore"
	"github.com/nextkey/nextkey/scenario"
)

func ExampleScenario() {
	s, _ := scenario.Parse(`
		CREATE TABLE t (id INT PRIMARY KEY, v INT);
		INSERT INTO t VALUES (1, 0), (2, 0);
		A: UPDATE t SET v = 1 ORDER BY id;
		B: UPDATE t SET v = 2 WHERE id > 0 ORDER BY id DESC;`)
	result, err := explore.Scenario(context.Background(), s, explore.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict)
	fmt.Println(result.Findings[0].Cause)
	// Output:
	// deadlock
	// A wants X on t.PRIMARY 2; B wants X on t.PRIMARY 1
}

func ExamplePrograms() {
	setup := &scenario.Scenario{Setup: "CREATE TABLE counter (id INT PRIMARY KEY, n INT); INSERT INTO counter VALUES (1, 0);"}
	increment := func(s *explore.Session) error {
		read, err := s.Exec("SELECT n FROM counter WHERE id = 1")
		if err == nil {
			_, err = s.Exec("UPDATE counter SET n = ? WHERE id = 1", read.Rows[0][0].Int()+1)
		}
		return err
	}
	result, err := explore.Programs(context.Background(), setup, func(w *explore.World) {
		w.Go("A", increment)
		w.Go("B", increment)
		w.Check(func(s *nextkey.Session) error {
			if lost, _ := s.Exec("SELECT 1 FROM counter WHERE n < 2"); len(lost.Rows) > 0 {
				return errors.New("an update is lost")
			}
			return nil
		})
	}, explore.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict, "-", result.Findings[0].Cause)
	for _, step := range result.Findings[0].Witness.Steps {
		fmt.Println(step)
	}
	// Output:
	// violation - an update is lost
	// A: SELECT n FROM counter WHERE id = 1;
	// B: SELECT n FROM counter WHERE id = 1;
	// B: UPDATE counter SET n = 1 WHERE id = 1;
	// A: UPDATE counter SET n = 1 WHERE id = 1;
}
