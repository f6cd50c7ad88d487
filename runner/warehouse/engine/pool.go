package engine

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"time"
)

// Pool holds the connections to a source.
type Pool struct{ db *sql.DB }

// NewPool limits each attempt to connect and sign in to connectTimeout.
func NewPool(connector driver.Connector, connectTimeout time.Duration, s *Settings) Pool {
	db := sql.OpenDB(timedConnector{connector, connectTimeout})
	db.SetMaxIdleConns(s.Concurrency)
	db.SetConnMaxIdleTime(time.Minute) // before a firewall forgets the connection
	return Pool{db}
}

// Close ends the connections.
func (p Pool) Close() error { return p.db.Close() }

// Query sends a statement once. On a bare sql.DB, one that kills its server would be sent three times.
// Each value is nil, a string or a time.Time.
func (p Pool) Query(ctx context.Context, statement string) (rows [][]any, err error) {
	err = p.Each(ctx, statement, Into(&rows), nil)
	return rows, err
}

// Each is Query, but hands over the rows. It then lends the connection to after, if any, before another statement uses it.
func (p Pool) Each(ctx context.Context, statement string, take Take, after func(*sql.Conn)) error {
	conn, err := p.connection(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if after != nil {
		defer after(conn)
	}
	rows, err := conn.QueryContext(ctx, statement)
	if err == nil {
		err = scanRows(rows, take)
	}
	return markLost(err)
}

// ColumnTypes returns what the driver says of a statement's columns.
func (p Pool) ColumnTypes(ctx context.Context, statement string) ([]*sql.ColumnType, error) {
	conn, err := p.connection(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	rows, err := conn.QueryContext(ctx, statement)
	if err != nil {
		return nil, markLost(err)
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	return types, cmp.Or(err, rows.Err())
}

var errCrowded = fmt.Errorf("too many connections: %w", ErrConnect)

// connection makes do with the connections that it has where the server allows no more.
func (p Pool) connection(ctx context.Context) (*sql.Conn, error) {
	for {
		conn, err := p.db.Conn(ctx)
		open := p.db.Stats().OpenConnections
		if !errors.Is(err, errCrowded) || open == 0 {
			return conn, err
		}
		p.db.SetMaxOpenConns(open)
	}
}

func markLost(err error) error {
	if _, isNetwork := errors.AsType[net.Error](err); isNetwork || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return Mark(ErrUnreachable, fmt.Errorf("the connection was lost: %w", err))
	}
	if errors.Is(err, driver.ErrBadConn) {
		return Mark(ErrUnreachable, errors.New("the connection was lost"))
	}
	return err
}

// timedConnector limits the time to connect, and marks its failures.
type timedConnector struct {
	driver.Connector
	timeout time.Duration
}

func (c timedConnector) Connect(ctx context.Context) (driver.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	conn, err := c.Connector.Connect(WithoutDeadline(ctx))
	var refusal interface{ SQLState() string }
	switch {
	case err == nil:
		return conn, nil
	case ctx.Err() != nil:
		return nil, ConnectFailed(errors.New("the server did not answer in time"))
	case errors.As(err, &refusal) && refusal.SQLState() == "53300":
		return nil, Mark(errCrowded, ConnectFailed(err))
	}
	return nil, ConnectFailed(err)
}

// WithoutDeadline returns a context that ends with ctx but shows no deadline and no values.
// ClickHouse's driver turns a deadline into a setting, which a readonly=1 user may not send.
func WithoutDeadline(ctx context.Context) context.Context {
	unlimited, cancel := context.WithCancel(context.Background())
	context.AfterFunc(ctx, cancel)
	return unlimited
}
