package clients

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"time"

	"gorm.io/driver/mysql"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/logger"

	"github.com/nextkey/nextkey/nextkeytest"
)

type Account struct {
	ID        uint
	Balance   int
	UpdatedAt time.Time
}

// transfer is application code, which knows nothing of nextkey.
func transfer(db *gorm.DB, from, to uint, amount int) error {
	return db.Transaction(func(tx *gorm.DB) error {
		if err := tx.Model(&Account{ID: from}).Update("balance", gorm.Expr("balance - ?", amount)).Error; err != nil {
			return err
		}
		return tx.Model(&Account{ID: to}).Update("balance", gorm.Expr("balance + ?", amount)).Error
	})
}

// orderedTransfer first locks both rows, in the order of their keys.
func orderedTransfer(db *gorm.DB, from, to uint, amount int) error {
	return db.Transaction(func(tx *gorm.DB) error {
		if err := tx.Clauses(clause.Locking{Strength: "UPDATE"}).Order("id").Find(&[]Account{}, []uint{from, to}).Error; err != nil {
			return err
		}
		return transfer(tx, from, to, amount)
	})
}

func withGorm(f func(*gorm.DB) error) nextkeytest.Func {
	return func(handle *sql.DB) error {
		db, err := gorm.Open(mysql.New(mysql.Config{Conn: handle, SkipInitializeWithVersion: true}), &gorm.Config{Logger: logger.Discard})
		if err != nil {
			return err
		}
		return f(db)
	}
}

func bothWays(transfer func(db *gorm.DB, from, to uint, amount int) error) nextkeytest.App {
	return nextkeytest.App{
		Migrate: withGorm(func(db *gorm.DB) error {
			db.AutoMigrate(&Account{})
			return db.Create([]Account{{Balance: 100}, {Balance: 100}}).Error
		}),
		Concurrent: []nextkeytest.Func{
			withGorm(func(db *gorm.DB) error { return transfer(db, 1, 2, 10) }),
			withGorm(func(db *gorm.DB) error { return transfer(db, 2, 1, 20) }),
		},
	}
}

func Example_gorm() {
	result, _ := bothWays(transfer).Explore(context.Background())
	fmt.Println(result.Verdict)
	for _, step := range result.Findings[0].Witness.Steps {
		fmt.Printf("%s: %s;\n", step.Session, timestamp.ReplaceAllString(step.SQL, "..."))
	}

	result, _ = bothWays(orderedTransfer).Explore(context.Background())
	fmt.Println(result.Verdict)
	// Output:
	// deadlock
	// A: START TRANSACTION;
	// A: UPDATE `accounts` SET `balance`=balance - 10,`updated_at`='...' WHERE `id` = 1;
	// B: START TRANSACTION;
	// B: UPDATE `accounts` SET `balance`=balance - 20,`updated_at`='...' WHERE `id` = 2;
	// B: UPDATE `accounts` SET `balance`=balance + 20,`updated_at`='...' WHERE `id` = 1;
	// A: UPDATE `accounts` SET `balance`=balance + 10,`updated_at`='...' WHERE `id` = 2;
	// safe
}

var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\d [\d:.]+`)
