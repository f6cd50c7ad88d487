package warehouse

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowcall/rowcall/internal/testenv"
)

func TestClickHouseTellsWhatItRead(t *testing.T) {
	onClickHouse(t, func(t *testing.T, address string) {
		testenv.Exec(t, address, "CREATE TABLE t (n UInt64) ENGINE = MergeTree ORDER BY tuple()", "INSERT INTO t SELECT * FROM numbers(300000)")
		w := openURL(t, address)
		for range 2 {
			cost, err := w.Scan(t.Context(), "SELECT sum(n % 7) FROM t", func([]any) {})
			require.NoError(t, err)
			assert.Equal(t, Cost{Queries: 1, RowsRead: new(int64(300_000)), BytesRead: new(int64(8 * 300_000))}, cost)
		}
	})
}

func TestACostIsNeverPartial(t *testing.T) {
	var total Cost
	both := Cost{Queries: 1, RowsRead: new(int64(2)), BytesRead: new(int64(10))}
	total.Add(both)
	total.Add(Cost{})
	total.Add(both)
	assert.Equal(t, Cost{Queries: 2, RowsRead: new(int64(4)), BytesRead: new(int64(20))}, total)
	total.Add(Cost{Queries: 1, BytesRead: new(int64(1))})
	total.Add(both)
	assert.Equal(t, Cost{Queries: 4, BytesRead: new(int64(31))}, total)
}
