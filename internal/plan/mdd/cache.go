package mdd

import "github.com/latch/latch/internal/base/intern"

// A cache remembers the results of an operation. It is direct-mapped, so a new entry may push out an old one.
type cache struct {
	entries []entry
	added   int // since it last grew
}

// A key is two nodes, the first of which is not empty, and what is done with them.
type key struct {
	a, b Set
	op   int32
}

type entry struct {
	key
	result Set
}

func (k key) hash() uint64 {
	return intern.Mix(intern.Mix(0, uint64(uint32(k.a))<<32|uint64(uint32(k.b))), uint64(uint32(k.op)))
}

func (c *cache) get(k key) (Set, bool) {
	if len(c.entries) == 0 {
		return Empty, false
	}
	e := &c.entries[k.hash()&uint64(len(c.entries)-1)]
	return e.result, e.key == k
}

// remember adds an entry, unless the forest has stopped. A cache that has been filled twice over doubles, while the forest has memory to spare.
func (f *Forest) remember(c *cache, k key, result Set) Set {
	const least, entryBytes = 64, 16
	if f.isStopped {
		return Empty
	}
	if c.added++; c.entries == nil || c.added > 2*len(c.entries) && int64(f.bytes) < f.budget.MaxMemory/6 {
		old := c.entries
		c.entries, c.added = make([]entry, max(least, 2*len(old))), len(old)/4
		for _, e := range old {
			if e.a != Empty {
				c.entries[e.hash()&uint64(len(c.entries)-1)] = e
			}
		}
		f.bytes += entryBytes * (len(c.entries) - len(old))
	}
	c.entries[k.hash()&uint64(len(c.entries)-1)] = entry{k, result}
	return result
}
