package index

import (
	"bytes"
	"compress/gzip"
	"embed"
	"encoding/binary"
	"io"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Collation is a character set with an order. A nil *Collation is MySQL's
// default, utf8mb4_0900_ai_ci.
type Collation struct {
	name     string
	padSpace bool                // trailing spaces do not count
	table    func() *weightTable // nil where characters sort by their code
}

var collations = func() map[string]*Collation {
	all := map[string]*Collation{}
	add := func(table func() *weightTable, names ...string) {
		for _, name := range names {
			all[name] = &Collation{name: name, padSpace: !strings.Contains(name, "0900"), table: table}
		}
	}
	add(nil, "utf8mb4_bin", "utf8mb4_0900_bin", "utf8mb3_bin", "ascii_bin")
	for _, order := range []string{"general_ci", "unicode_ci", "unicode_520_ci"} {
		add(weights("utf8mb4_"+order), "utf8mb4_"+order, "utf8mb3_"+order)
	}
	for _, name := range []string{"utf8mb4_0900_ai_ci", "latin1_swedish_ci", "latin1_general_ci", "latin1_bin", "ascii_general_ci"} {
		add(weights(name), name)
	}
	return all
}()

var defaultCollation = collations["utf8mb4_0900_ai_ci"]

// LookupCollation returns the collation with MySQL's name, and whether it is modelled.
func LookupCollation(name string) (*Collation, bool) {
	c, ok := collations[strings.Replace(strings.ToLower(name), "utf8_", "utf8mb3_", 1)]
	return c, ok
}

func (c *Collation) orDefault() *Collation {
	if c == nil {
		return defaultCollation
	}
	return c
}

// String returns MySQL's name for the collation.
func (c *Collation) String() string { return c.orDefault().name }

// Charset returns the name of the collation's character set.
func (c *Collation) Charset() string {
	charset, _, _ := strings.Cut(c.String(), "_")
	return charset
}

// bytesPerCharacter returns the most that one character can take.
func (c *Collation) bytesPerCharacter() int {
	switch c.Charset() {
	case "utf8mb4":
		return 4
	case "utf8mb3":
		return 3
	}
	return 1
}

// repertoire replaces what the character set cannot hold with question marks.
func (c *Collation) repertoire(s string) (string, Fit) {
	if isASCII(s) {
		return s, Exact
	}
	charset := c.Charset()
	held := strings.ToValidUTF8(s, "?")
	if charset != "utf8mb4" {
		held = strings.Map(func(r rune) rune {
			_, latin := charmap.Windows1252.EncodeRune(r)
			if r < utf8.RuneSelf || charset == "utf8mb3" && r <= 0xFFFF || charset == "latin1" && latin {
				return r
			}
			return '?'
		}, held)
	}
	return held, fitIf(held != s, Invalid)
}

func isASCII(s string) bool {
	var all byte
	for _, b := range []byte(s) {
		all |= b
	}
	return all < utf8.RuneSelf
}

// Compare returns -1, 0 or 1 as a sorts before, with or after b.
func (c *Collation) Compare(a, b string) int {
	if a == b {
		return 0
	}
	var left, right [96]byte
	return bytes.Compare(c.AppendKey(left[:0], a), c.AppendKey(right[:0], b))
}

// AppendKey appends bytes that sort as s does, and of which no other string's are a prefix.
func (c *Collation) AppendKey(key []byte, s string) []byte {
	c = c.orDefault()
	var buffer [64]uint16
	weights, space := buffer[:0], uint16(' ')
	if c.table == nil {
		for _, b := range []byte(s) {
			weights = append(weights, uint16(b))
		}
	} else {
		table := c.table()
		for _, r := range s {
			weights = table.appendWeights(weights, r)
		}
		var one [1]uint16
		space = table.appendWeights(one[:0], ' ')[0]
	}
	if c.padSpace {
		return appendPadded(key, weights, space)
	}
	for _, w := range weights {
		key = binary.BigEndian.AppendUint16(key, w+1)
	}
	return append(key, 0, 0)
}

// appendPadded encodes weights as if endless spaces followed. Each space says
// whether the next other weight is below or above a space; the end is in between.
// So "a\t" < "a" = "a " < "a b".
func appendPadded(key []byte, weights []uint16, space uint16) []byte {
	const below, end, above = 0, 1, 2
	spaces := 0
	for _, w := range weights {
		if w == space {
			spaces++
			continue
		}
		for ; spaces > 0; spaces-- {
			if key = append(binary.BigEndian.AppendUint16(key, space), above); w < space {
				key[len(key)-1] = below
			}
		}
		key = binary.BigEndian.AppendUint16(key, w)
	}
	return append(binary.BigEndian.AppendUint16(key, space), end)
}

// The tables are what a server answers to WEIGHT_STRING for every character.
// internal/tools/weights writes them and describes their format.
//
//go:embed weights
var weightFiles embed.FS

type weightTable struct {
	runs  []weightRun
	ascii [unicode.MaxASCII + 1]*weightRun
}

// weightRun gives the weights of the characters from first on.
type weightRun struct {
	first   rune
	step    uint16
	weights []byte
}

func (r *weightRun) weight(i int) uint16 { return binary.BigEndian.Uint16(r.weights[2*i:]) }

func weights(name string) func() *weightTable {
	return sync.OnceValue(func() *weightTable {
		data, err := unzip("weights/" + name + ".gz")
		if err != nil {
			panic(err) // the files are part of the program
		}
		t := &weightTable{runs: make([]weightRun, 0, len(data)/8)}
		for len(data) > 0 {
			end := 6 + 2*int(data[5])
			t.runs = append(t.runs, weightRun{rune(binary.BigEndian.Uint32(data)), uint16(data[4]), data[6:end]})
			data = data[end:]
		}
		for r := range t.ascii {
			t.ascii[r] = t.search(rune(r))
		}
		return t
	})
}

func unzip(path string) ([]byte, error) {
	packed, err := weightFiles.ReadFile(path)
	if err != nil {
		return nil, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

func (t *weightTable) search(r rune) *weightRun {
	return &t.runs[sort.Search(len(t.runs), func(i int) bool { return t.runs[i].first > r })-1]
}

func (t *weightTable) appendWeights(to []uint16, r rune) []uint16 {
	run := t.ascii[r&unicode.MaxASCII]
	if r > unicode.MaxASCII {
		run = t.search(r)
	}
	for i := range len(run.weights) / 2 {
		to = append(to, run.weight(i))
	}
	if run.step != 0 {
		to[len(to)-1] += uint16(r - run.first)
	}
	return to
}
