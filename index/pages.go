package index

// PageSize is the size of an InnoDB page in bytes.
const PageSize = 16384

// What a page and a record spend on other things than fields.
const (
	pageOverhead    = 128
	recordHeader    = 5
	versionOverhead = 13 // the writer's id and the undo pointer, in a clustered record
)

func (r Record) storedSize() int { return len(r.bytes) - r.keySize() }

// MinRecordSize returns the bytes that a record takes in InnoDB with all its strings empty.
func (x *Index) MinRecordSize() int {
	size, nullable := recordHeader, 0
	if x.clustered {
		size += versionOverhead
	}
	for i := range x.stored {
		f := &x.stored[i]
		switch {
		case !f.Type.Variable() && f.Type.Kind != KindText:
			size += f.Type.Width()
		case f.Type.Fixed:
			size += f.Type.Size
		default:
			size++
		}
		if f.Nullable {
			nullable++
		}
	}
	return size + (nullable+7)/8
}

// RecordsPerPage estimates how many records like the present ones fill a page.
func (x *Index) RecordsPerPage() int {
	size := float64(x.MinRecordSize()) + 0.5 // its share of the page directory
	if x.Len() > 0 {
		// Of the stored bytes, about three a field are not the contents of strings.
		strings := float64(x.bytes)/float64(x.Len()) - 3*float64(len(x.stored))
		for i := range x.stored {
			if x.stored[i].Type.Variable() {
				size += max(0, strings)
				break
			}
		}
	}
	return max(2, int((PageSize-pageOverhead)/size))
}

// Pages estimates the leaf pages that so many records take.
// Once a page has split, InnoDB leaves a sixteenth of each free.
func (x *Index) Pages(records int) int {
	perPage := x.RecordsPerPage()
	if records <= perPage {
		return 1
	}
	return 1 + (records*16/15+perPage/2)/perPage
}

// Estimate returns about how many records have keys from low up to high,
// deleted ones included. Up to limit the count is exact. It takes O(limit) time.
func (x *Index) Estimate(low, high Key, limit int) int {
	const sampleSize = 256
	count := func(limit int) (n int) {
		for r := range x.From(low) {
			if r.Key() >= high || n > limit {
				break
			}
			n++
		}
		return n
	}
	if n := count(min(limit, sampleSize)); n <= min(limit, sampleSize) {
		return n
	}
	hits := 0
	for i := range sampleSize {
		id := 1 + ID(uint64(i)*2654435761%uint64(x.byID.last)) // scattered, so that periodic data does not mislead
		if key := x.ByID(id).Key(); key != "" && low <= key && key < high {
			hits++
		}
	}
	sampled := hits * int(x.byID.last) / sampleSize
	if sampled > 2*limit {
		return sampled
	}
	if n := count(limit); n <= limit {
		return n
	}
	return max(sampled, limit+1)
}
