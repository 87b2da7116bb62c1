package clients

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	dialect "gorm.io/driver/mysql"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/logger"
)

type Customer struct {
	gorm.Model
	Email   string  `gorm:"size:100;uniqueIndex"`
	Code    *string `gorm:"size:10;unique"`
	Credit  int     `gorm:"not null;default:10;check:credit >= 0"`
	Active  bool    `gorm:"default:true"`
	Rate    float64 `gorm:"type:decimal(5,2);comment:per cent"`
	Photo   []byte
	Address Address
	Orders  []Order `gorm:"constraint:OnDelete:CASCADE"`
	Tags    []Tag   `gorm:"many2many:customer_tags"`
}

type Address struct {
	ID, CustomerID uint
	City           string
}

type Order struct {
	ID, CustomerID uint
	Total          float64
}

type Tag struct {
	ID   uint
	Name string `gorm:"size:20;index"`
}

// changes collects the statements that change tables.
type changes struct {
	logger.Interface
	sql []string
}

func (c *changes) Trace(_ context.Context, _ time.Time, statement func() (string, int64), _ error) {
	if sql, _ := statement(); !strings.HasPrefix(strings.TrimSpace(sql), "SELECT") {
		c.sql = append(c.sql, sql)
	}
}

func onGorm(t *testing.T, body func(*testing.T, *gorm.DB)) {
	onEachServer(t, func(t *testing.T, on target) {
		pool := on.open(t, func(c *mysql.Config) { c.ParseTime = true })
		db, err := gorm.Open(dialect.New(dialect.Config{Conn: pool}), &gorm.Config{Logger: logger.Discard})
		require.NoError(t, err)
		require.NoError(t, db.AutoMigrate(&Customer{}, &Address{}, &Order{}, &Tag{}))
		body(t, db)
	})
}

func TestGormMigrates(t *testing.T) {
	onGorm(t, func(t *testing.T, db *gorm.DB) {
		log := &changes{Interface: logger.Discard}
		require.NoError(t, db.Session(&gorm.Session{Logger: log}).AutoMigrate(&Customer{}, &Address{}, &Order{}, &Tag{}))
		assert.Empty(t, log.sql, "the tables are as the models say")

		type Tag struct {
			ID     uint
			Name   string `gorm:"size:40;index"`
			Colour string `gorm:"size:7;uniqueIndex"`
		}
		require.NoError(t, db.Session(&gorm.Session{Logger: log}).AutoMigrate(&Tag{}))
		assert.Equal(t, []string{
			"ALTER TABLE `tags` MODIFY COLUMN `name` varchar(40)",
			"ALTER TABLE `tags` ADD `colour` varchar(7)",
			"CREATE UNIQUE INDEX `idx_tags_colour` ON `tags`(`colour`)",
		}, log.sql)

		m := db.Migrator()
		indexes, err := m.GetIndexes(&Tag{})
		require.NoError(t, err)
		assert.Len(t, indexes, 3)
		assert.True(t, m.HasConstraint(&Customer{}, "Orders"))
		require.NoError(t, m.RenameColumn(&Tag{}, "colour", "color"))
		assert.True(t, m.HasColumn(&Tag{}, "color"))
		require.NoError(t, m.DropTable(&Customer{}))
		tables, err := m.GetTables()
		require.NoError(t, err)
		assert.ElementsMatch(t, []string{"addresses", "customer_tags", "orders", "tags"}, tables)
	})
}

func TestGormAssociations(t *testing.T) {
	onGorm(t, func(t *testing.T, db *gorm.DB) {
		c := Customer{Email: "a@example.com", Rate: 1.25, Photo: []byte{0, 255}, Address: Address{City: "Łódź"}, Orders: []Order{{Total: 1}, {Total: 2.5}}, Tags: []Tag{{Name: "new"}}}
		require.NoError(t, db.Create(&c).Error)
		c.Credit, c.Orders = 20, append(c.Orders, Order{Total: 4})
		require.NoError(t, db.Save(&c).Error)
		require.NoError(t, db.Model(&c).Association("Tags").Replace(&Tag{Name: "old"}))

		var got Customer
		require.NoError(t, db.Joins("Address").Preload("Orders").Preload("Tags").First(&got, c.ID).Error)
		assert.Equal(t, []any{20, true, 1.25, c.Photo, c.Address, c.Orders}, []any{got.Credit, got.Active, got.Rate, got.Photo, got.Address, got.Orders})
		assert.Equal(t, []Tag{{2, "old"}}, got.Tags)
		assert.True(t, c.CreatedAt.Equal(got.CreatedAt))

		assert.Equal(t, 3819, number(db.Model(&c).Update("credit", -1).Error))
		require.NoError(t, db.Delete(&c).Error)
		assert.ErrorIs(t, db.First(&got).Error, gorm.ErrRecordNotFound)
		require.NoError(t, db.Unscoped().Select("Address", "Tags").Delete(&c).Error)
		assert.Zero(t, db.Find(&[]Order{}).RowsAffected)
	})
}

func TestGormLocksAndTransactions(t *testing.T) {
	onGorm(t, func(t *testing.T, db *gorm.DB) {
		require.NoError(t, db.Create([]Customer{{Email: "a"}, {Email: "b"}}).Error)
		upsert := clause.OnConflict{DoUpdates: clause.AssignmentColumns([]string{"credit"})}
		assert.EqualValues(t, 2, db.Clauses(upsert).Create(&Customer{Email: "a", Credit: 50}).RowsAffected)
		assert.Zero(t, db.Clauses(clause.OnConflict{DoNothing: true}).Create(&Customer{Email: "b", Credit: 60}).RowsAffected)

		require.NoError(t, db.Transaction(func(tx *gorm.DB) error {
			var first, next Customer
			require.NoError(t, tx.Clauses(clause.Locking{Strength: "UPDATE"}).First(&first, 1).Error)
			assert.Equal(t, 3572, number(db.Clauses(clause.Locking{Strength: "SHARE", Options: "NOWAIT"}).First(&next, 1).Error))
			require.NoError(t, db.Clauses(clause.Locking{Strength: "UPDATE", Options: "SKIP LOCKED"}).First(&next).Error)
			assert.Equal(t, "b", next.Email)

			undone := errors.New("undone")
			assert.Equal(t, undone, tx.Transaction(func(tx *gorm.DB) error {
				require.NoError(t, tx.Model(&next).Update("credit", 0).Error)
				return undone
			}))
			return tx.Transaction(func(tx *gorm.DB) error { return tx.Model(&first).Update("credit", gorm.Expr("credit + ?", 1)).Error })
		}))
		var credits []int
		require.NoError(t, db.Model(&Customer{}).Order("id").Pluck("credit", &credits).Error)
		assert.Equal(t, []int{51, 10}, credits)
	})
}
