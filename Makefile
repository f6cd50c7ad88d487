GOLANGCI_LINT = go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
WITH_SERVERS = go run ./internal/testenv/cmd/withservers

.PHONY: build install dist demo demo-pages bench drill test test-integrations lint

build:
	go build -o bin/rowcall ./cmd/rowcall

install:
	go install ./cmd/rowcall

# `make dist VERSION=v1.2.3` names the release; by default git does.
dist:
	scripts/dist $(VERSION)

# The example's data is bad on purpose, so exit 1 is the one right outcome.
demo: build
	go run ./examples/quickstart
	bin/rowcall run -c examples/quickstart; [ $$? -eq 1 ]

demo-pages: build
	go run ./examples/history
	bin/rowcall serve -c examples/history/demo

bench:
	go run ./bench

drill:
	go run ./bench/drill

# Installs and starts Postgres, PgBouncer, ClickHouse and a Snowflake emulator. `go test -short ./...` needs none.
test:
	$(WITH_SERVERS) go test -timeout 30m ./...

test-integrations:
	$(WITH_SERVERS) scripts/test-integrations

lint:
	@unformatted=$$(gofmt -l .); [ -z "$$unformatted" ] || { echo "needs gofmt: $$unformatted"; exit 1; }
	go vet ./...
	$(GOLANGCI_LINT) run ./...
	scripts/lint-python
