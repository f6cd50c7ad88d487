package clickhouse

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// progress adds up what the server says that one statement has read.
type progress struct {
	mutex       sync.Mutex
	rows, bytes uint64
	told        bool
}

type progressKey struct{}

// watch returns a context whose statement reports to p, over either protocol.
func (p *progress) watch(ctx context.Context) context.Context {
	return ch.Context(context.WithValue(ctx, progressKey{}, p), ch.WithProgress(func(step *ch.Progress) { p.add(step.Rows, step.Bytes) }))
}

func (p *progress) add(rows, bytes uint64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.rows, p.bytes, p.told = p.rows+rows, p.bytes+bytes, true
}

func (p *progress) cost() engine.Cost {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.told {
		return engine.Cost{}
	}
	return engine.Cost{RowsRead: new(int64(p.rows)), BytesRead: new(int64(p.bytes))}
}

// summaryReader takes a statement's progress from a header that the driver ignores. Under wait_end_of_query it is final.
type summaryReader struct{ *http.Transport }

func (s summaryReader) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := s.Transport.RoundTrip(request)
	if p, isWatched := request.Context().Value(progressKey{}).(*progress); isWatched && err == nil {
		var summary struct {
			Rows  *uint64 `json:"read_rows,string"`
			Bytes *uint64 `json:"read_bytes,string"`
		}
		if json.Unmarshal([]byte(response.Header.Get("X-ClickHouse-Summary")), &summary) == nil && summary.Rows != nil && summary.Bytes != nil {
			p.add(*summary.Rows, *summary.Bytes)
		}
	}
	return response, err
}
