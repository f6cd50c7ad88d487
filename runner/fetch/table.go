package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/measure"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/compiler"
	"github.com/rowcall/rowcall/dialects"
	"github.com/rowcall/rowcall/runner/warehouse"
	"github.com/rowcall/rowcall/runner/warehouse/engine"
)

// Table is a table that has been looked up in its source. It can be asked until its visit ends.
type Table struct {
	*checks.Table
	Relation *dialects.Relation // nil if Err is set
	Err      error
	// Cost is that of the statements that Ask has sent.
	Cost warehouse.Cost

	sources   *opened
	others    map[*checks.Table]*Table // that its checks are held against
	warehouse *warehouse.Warehouse
	lookup    warehouse.Lookup
	presumption
}

// Reply is the answer to one question, or the reason why there is none.
type Reply struct {
	measure.Answer
	Err error
}

// Bind fits a question to the table's columns.
func (t *Table) Bind(question compiler.Question) (*compiler.Probe, error) {
	if t.Err != nil {
		return nil, t.Err
	}
	probe, err := compiler.Bind(t.Table, t.Relation, question, dialects.Expr{})
	t.doubt(err)
	return probe, err
}

// Ask answers questions in as few scans as it can. The statements run one after another,
// so that a slow table takes only one of its source's slots.
func (t *Table) Ask(ctx context.Context, questions ...compiler.Question) []Reply {
	replies, replyTo := make([]Reply, len(questions)), map[*compiler.Probe]*Reply{}
	var probes []*compiler.Probe
	var others sync.WaitGroup
	byOther := map[*Table][]int{}
	for i, question := range questions {
		if target := t.For(ctx, question); target != t {
			byOther[target] = append(byOther[target], i)
		} else if probe, err := t.Bind(question); err != nil {
			replies[i].Err = err
		} else if t.isCrowded(ctx, probe) {
			replies[i].Err = probe.TooManyGroups()
		} else {
			probes, replyTo[probe], replies[i].Answer = append(probes, probe), &replies[i], probe.Answer()
		}
	}
	for other, places := range byOther {
		others.Go(func() { other.askFor(ctx, questions, places, replies) })
	}
	defer func() {
		others.Wait()
		for other := range byOther {
			t.Cost.Add(other.Cost)
		}
	}()
	for queue := compiler.Plan(probes...); len(queue) > 0; queue = queue[1:] {
		statement := queue[0]
		answers, err := t.execute(ctx, statement)
		var again []*compiler.Probe
		for i, probe := range statement.Probes {
			switch {
			case err == nil:
				replyTo[probe].Answer = answers[i]
				if wider := statement.Wider(probe, answers[i]); wider != nil {
					queue, replyTo[wider] = append(queue, compiler.Plan(wider)...), replyTo[probe]
				}
			case len(statement.Probes) > 1 && mayBeOneQuestionsFault(ctx, err):
				queue = append(queue, compiler.Plan(probe)...)
			case errors.Is(err, warehouse.ErrTimeout) && probe.Keys == nil && statement.HasGroups(): // Those may be millions.
				again = append(again, probe)
			default:
				replyTo[probe].Err = placed(t.Table, err)
			}
		}
		queue = append(queue, compiler.Plan(again...)...)
	}
	return replies
}

// isCrowded reports whether a probe is sure to have too many groups. It looks only if the planner expects far too many.
func (t *Table) isCrowded(ctx context.Context, probe *compiler.Probe) bool {
	if probe.Keys == nil {
		return false
	}
	all, surplus := probe.GroupsSQL()
	if t.warehouse.Estimate(ctx, all) <= 2*measure.MaxGroups {
		return false
	}
	rows, err := t.Scan(ctx, surplus, probe)
	return err == nil && len(rows) > 0
}

// For returns the table that a question is about: this one, or the one that its check is held against.
func (t *Table) For(ctx context.Context, question compiler.Question) *Table {
	target := question.Target(t.Table)
	if target == t.Table {
		return t
	}
	if t.others[target] == nil {
		t.others[target] = t.sources.describe(ctx, Request{Table: target, Questions: []compiler.Question{question}})
	}
	return t.others[target]
}

// askFor answers some of another table's questions.
func (t *Table) askFor(ctx context.Context, questions []compiler.Question, places []int, replies []Reply) {
	own := make([]compiler.Question, len(places))
	for k, i := range places {
		own[k] = questions[i]
	}
	t.Cost = warehouse.Cost{}
	for k, reply := range t.Ask(ctx, own...) {
		if reply.Err != nil && checks.MistakesIn(reply.Err) == nil {
			reply.Err = fmt.Errorf("the table %q: %w", t.Key, reply.Err)
		}
		replies[places[k]] = reply
	}
}

func (t *Table) execute(ctx context.Context, statement compiler.Statement) (answers []measure.Answer, err error) {
	if t.refuted {
		return nil, errRefuted
	}
	defer func() {
		t.doubt(err)
		for i, answer := range answers {
			t.confirmed = t.confirmed || showsRows(statement.Probes[i].Query, answer)
		}
	}()
	reader := statement.Reader()
	if err := t.stream(ctx, statement.SQL, reader.Take, statement.Probes); err != nil {
		return nil, err
	}
	return reader.Answers()
}

// Scan runs a statement that the compiler wrote for some probes, and adds to the Cost.
func (t *Table) Scan(ctx context.Context, sql string, probes ...*compiler.Probe) ([][]any, error) {
	var rows [][]any
	if err := t.stream(ctx, sql, engine.Into(&rows), probes); err != nil {
		return nil, err
	}
	return rows, nil
}

func (t *Table) stream(ctx context.Context, sql string, take engine.Take, probes []*compiler.Probe) error {
	cost, err := t.warehouse.Scan(ctx, sql, take)
	if t.Cost.Add(cost); err == nil {
		return nil
	}
	message := err.Error() + checks.Private(err)
	if fault := dialects.NotATime(message); fault != "" {
		return t.notATime(ctx, fault, probes)
	}
	if strings.Contains(message, compiler.NotWhole) {
		return checks.Lasting(errors.New(compiler.NotWhole))
	}
	return err
}

// mayBeOneQuestionsFault is false where trying each question alone would only multiply the wait.
func mayBeOneQuestionsFault(ctx context.Context, err error) bool {
	return ctx.Err() == nil && !errors.Is(err, warehouse.ErrTimeout) && !errors.Is(err, warehouse.ErrUnreachable)
}

// Judge hands a case the replies to its Needs, and answers what more it asks. Any of their errors is the error.
func Judge(c rules.Case, replies []Reply, history rules.History, ask func(...measure.Query) []Reply) (rules.Finding, error) {
	var err error
	answers := func(replies []Reply) []measure.Answer {
		all := make([]measure.Answer, len(replies))
		for i, reply := range replies {
			all[i], err = reply.Answer, cmp.Or(err, reply.Err)
		}
		return all
	}
	facts := rules.Facts{Answers: answers(replies), History: history, Ask: func(more ...measure.Query) []measure.Answer { return answers(ask(more...)) }}
	if err != nil {
		return rules.Finding{}, err
	}
	finding := c.Judge(facts)
	return finding, err
}

// AskerFor returns a function that asks on a check's behalf.
func (t *Table) AskerFor(ctx context.Context, check *checks.Check) func(...measure.Query) []Reply {
	return func(queries ...measure.Query) []Reply { return t.Ask(ctx, compiler.Questions(check, queries...)...) }
}

// As has the table read with other settings, such as another time_format. It must still be the same table.
func (t *Table) As(table *checks.Table) { t.Table, t.Relation = table, t.Relation.Configured(table) }
