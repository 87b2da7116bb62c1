// Command weights asks a MySQL server for the weight of every character in
// the collations that package index models, and writes the tables it embeds.
//
//	go run ./internal/tools/weights 'root@tcp(127.0.0.1:3306)/' index/weights
//
// A table is a gzipped list of runs, big-endian: the first character (4 bytes),
// a step (1 byte), a count (1 byte) and that many weights (2 bytes each). Each
// later character of a run adds the step to the last weight.
package main

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	_ "github.com/go-sql-driver/mysql"
)

var collations = []string{
	"utf8mb4_0900_ai_ci", "utf8mb4_general_ci", "utf8mb4_unicode_ci", "utf8mb4_unicode_520_ci",
	"latin1_swedish_ci", "latin1_general_ci", "latin1_bin", "ascii_general_ci",
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: weights DSN FOLDER")
	}
	db, err := sql.Open("mysql", os.Args[1]+"?cte_max_recursion_depth=2000")
	if err != nil {
		log.Fatal(err)
	}
	for _, collation := range collations {
		runs, err := ask(db, collation)
		if err == nil {
			err = write(filepath.Join(os.Args[2], collation+".gz"), runs)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

type run struct {
	first   uint32
	step    byte
	weights []byte
}

// extend adds a character to the run if its weights fit the run's pattern.
func (r *run) extend(char uint32, weights []byte) bool {
	n := len(weights)
	if n != len(r.weights) || n == 0 {
		return n == len(r.weights)
	}
	if !bytes.Equal(weights[:n-2], r.weights[:n-2]) {
		return false
	}
	rise := uint32(binary.BigEndian.Uint16(weights[n-2:])) - uint32(binary.BigEndian.Uint16(r.weights[n-2:]))
	if char == r.first+1 && rise == 1 {
		r.step = 1
	}
	return rise == (char-r.first)*uint32(r.step)
}

func ask(db *sql.DB, collation string) ([]run, error) {
	charset, _, _ := strings.Cut(collation, "_")
	rows, err := db.Query(fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 1087)
		SELECT c, WEIGHT_STRING(CONVERT(CHAR(c USING utf32) USING %s) COLLATE %s)
		FROM (SELECT a.i * 1024 + b.i AS c FROM n a, n b WHERE b.i < 1024) chars
		WHERE c <= %d AND c NOT BETWEEN 0xD800 AND 0xDFFF ORDER BY c`, charset, collation, unicode.MaxRune))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var runs []run
	for rows.Next() {
		var char uint32
		var weights []byte
		if err := rows.Scan(&char, &weights); err != nil {
			return nil, err
		}
		if len(weights) == 1 {
			weights = []byte{0, weights[0]}
		}
		if len(runs) == 0 || !runs[len(runs)-1].extend(char, weights) {
			runs = append(runs, run{first: char, weights: weights})
		}
	}
	return runs, rows.Err()
}

func write(path string, runs []run) error {
	var table []byte
	for _, r := range runs {
		table = append(binary.BigEndian.AppendUint32(table, r.first), r.step, byte(len(r.weights)/2))
		table = append(table, r.weights...)
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	_, err := zipper.Write(table)
	return errors.Join(err, zipper.Close(), os.WriteFile(path, packed.Bytes(), 0o600))
}
