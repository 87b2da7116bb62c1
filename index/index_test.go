package index_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/seeded"
)

// keyedBy returns the indexes of a table (id, c), the one on c last.
func keyedBy(t require.TestingT, c index.Type, part index.Part) (clustered, secondary *index.Index) {
	part.Column = 1
	indexes, err := index.New(index.Schema{
		Columns: []index.Column{{Name: "id", Type: index.IntType}, {Name: "c", Type: c, Nullable: true}},
		Keys:    []index.Definition{{Name: index.Primary, Parts: index.On(0), Unique: true}, {Name: "c", Parts: []index.Part{part}}},
	})
	require.NoError(t, err)
	return indexes[0], indexes[1]
}

func TestKeysSortAsTheirValues(t *testing.T) {
	for _, c := range []struct {
		index.Type
		rising []string
	}{
		{index.BigIntType, []string{"-9223372036854775808", "-1", "0", "255", "256", "9223372036854775807"}},
		{index.Type{Kind: index.KindUint, Size: 8}, []string{"0", "9223372036854775808", "18446744073709551615"}},
		{index.Type{Kind: index.KindDecimal, Size: 20, Scale: 2}, []string{"-1000000000000.00", "-9.99", "-0.01", "0.00", "9.99", "10.00"}},
		{index.DoubleType, []string{"-1e300", "-0.5", "0", "1e-300", "2"}},
		{index.Varchar(9), []string{"", "a", "a ", "Ab", "é", "z", "张"}},
		{index.Type{Kind: index.KindBytes, Size: 9}, []string{"", "\x00", "\x00\x00", "A", "a", "\xff"}},
		{index.Type{Kind: index.KindEnum, Members: []string{"new", "done"}}, []string{"new", "done"}},
		{index.Type{Kind: index.KindDate}, []string{"1969-12-31", "1970-01-01", "9999-12-31"}},
		{index.Type{Kind: index.KindDateTime, Scale: 3}, []string{"2020-01-01 00:00:00.999", "2020-01-01 00:00:01.000"}},
	} {
		values := []index.Value{{}}
		for _, text := range c.rising {
			v, fit := c.Convert(index.Text(text))
			require.Equal(t, index.Exact, fit, text)
			values = append(values, v)
		}
		for _, descending := range []bool{false, true} {
			_, x := keyedBy(t, c.Type, index.Part{Descending: descending})
			for i, v := range values {
				x.Put(index.Row{index.Int(int64(-i)), v})
			}
			var read []index.Value
			for r := range x.From("") {
				read = append(read, x.Row(r)[1])
			}
			if descending {
				slices.Reverse(read)
			}
			assert.Equal(t, fmt.Sprint(values), fmt.Sprint(read))
		}
	}
}

func TestPrefixCountsCharacters(t *testing.T) {
	_, x := keyedBy(t, index.Varchar(9), index.Part{Prefix: 2})
	assert.Equal(t, "'Zé', 1", x.LockData(x.Put(index.Row{index.Int(1), index.Text("Zélie")})))
}

func TestWhichKeyClusters(t *testing.T) {
	for nullable, name := range map[bool]string{false: "u", true: index.Generated} {
		indexes, err := index.New(index.Schema{
			Columns: []index.Column{{Name: "u", Type: index.IntType, Nullable: nullable}},
			Keys:    []index.Definition{{Name: "u", Parts: index.On(0), Unique: true}},
		})
		require.NoError(t, err)
		assert.Equal(t, name, indexes[0].Name())
	}
	_, err := index.New(index.Schema{Keys: []index.Definition{{Name: "k", Parts: index.On(3)}}})
	assert.Error(t, err)
}

func TestValuesThatDoNotFit(t *testing.T) {
	tiny, short := index.Type{Kind: index.KindInt, Size: 1}, index.Varchar(2)
	for _, c := range []struct {
		index.Type
		given, stored string
		fit           index.Fit
	}{
		{tiny, "2.5", "3", index.Exact}, {tiny, "300", "127", index.OutOfRange}, {tiny, "7up", "7", index.Partial}, {tiny, "up", "0", index.Invalid},
		{short, "äöü", "äö", index.TooLong}, {short, "ab  ", "ab", index.Exact},
	} {
		v, fit := c.Convert(index.Text(c.given))
		assert.Equal(t, c.stored, v.String(), c.given)
		assert.Equal(t, c.fit, fit, c.given)
	}
}

// The model is a sorted slice. A cursor and a clone are carried through the changes.
func TestIndexAgreesWithASortedSlice(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		x, _ := keyedBy(t, index.IntType, index.Part{})
		row := func(id int64) index.Row { return index.Row{index.Int(id), {}} }
		ids := func(x *index.Index) []int64 {
			all := []int64{}
			for r := range x.From("") {
				require.Equal(t, r.Key(), x.ByID(r.ID()).Key())
				all = append(all, x.Row(r)[0].Int())
			}
			return all
		}
		model, cloned, clone := []int64{}, []int64{}, x.Clone()
		t.Repeat(map[string]func(*rapid.T){
			"put or remove": func(t *rapid.T) {
				id := rapid.Int64Range(-9, 9).Draw(t, "id")
				at, present := slices.BinarySearch(model, id)
				r, found := x.Get(x.Key(row(id)))
				if require.Equal(t, present, found); present {
					c := x.Up(r.Key())
					c.Record()
					x.Remove(r)
					model = slices.Delete(model, at, at+1)
					require.Equal(t, at == len(model), c.Record().IsSupremum())
					require.True(t, at == len(model) || x.Row(c.Record())[0].Int() == model[at])
				} else {
					x.Put(row(id))
					model = slices.Insert(model, at, id)
				}
			},
			"clone": func(*rapid.T) { clone, cloned = x.Clone(), slices.Clone(model) },
			"": func(t *rapid.T) {
				require.Equal(t, model, ids(x))
				require.Equal(t, cloned, ids(clone))
			},
		})
	})
}
