package deadlocklog_test

import (
	"fmt"
	"log"
	"os"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/explain/deadlocklog"
	"github.com/nextkey/nextkey/scenario"
)

func Example() {
	status, _ := os.ReadFile("testdata/logs/mysql-8.4.2/gap.txt")
	deadlocks, err := deadlocklog.Parse(string(status))
	if err != nil {
		log.Fatal(err)
	}
	d := &deadlocks[0]
	schema, _ := deadlocklog.NewSchema(&scenario.Scenario{Setup: "CREATE TABLE t (id INT PRIMARY KEY)"}, nextkey.Options{})
	schema.Decode(d)
	fmt.Println(d.Pattern().Name)
	fmt.Println(d.Blocker(0))
	// Output:
	// gap lock, then insert
	// X,GAP on t.PRIMARY: the gap before (id = 10)
}
