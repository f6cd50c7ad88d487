package rules

import (
	"maps"
	"slices"
	"time"

	"github.com/rowcall/rowcall/checks/calendar"
	"github.com/rowcall/rowcall/checks/measure"
)

// This file judges each group as its rule would judge a table of those rows alone.

const (
	// MaxGroupColumns is how many columns group_by may name.
	MaxGroupColumns = 3
	// ListedGroups is how many failing groups a finding carries.
	ListedGroups = 100
	// NamedGroups is how many its message names.
	NamedGroups = 3
)

var groupByKey = Key{
	Name: "group_by", Label: "Group by", Hint: "up to three columns", At: func(s *Settings) any { return &s.GroupBy },
	About: "Up to three columns. The rows that have the same values in them are judged apart. Needs field.",
}

func (s *Settings) fitGroups(entry Entry) {
	if len(s.GroupBy) > MaxGroupColumns {
		entry.Fail("group_by", "group_by has more than the limit of %d columns", MaxGroupColumns)
	} else if s.GroupBy != nil && !entry.Has("field") {
		entry.Fail("group_by", "group_by needs field")
	}
}

// Grouping is the groups that were judged.
type Grouping struct {
	GroupsTotal  int            `json:"groups_total"`
	GroupsFailed int            `json:"groups_failed"`
	Groups       []GroupFinding `json:"groups"` // the failing ones, worst first
	// GroupsUnjudged is how many are new, or too small or too young to judge.
	GroupsUnjudged int `json:"groups_unjudged,omitempty"`
}

// GroupFinding is a failing group. Its figures are as in Finding; for segments, those of its worst one.
type GroupFinding struct {
	Group    measure.Group   `json:"group"`
	Count    *int64          `json:"count,omitempty"`
	Baseline *float64        `json:"baseline,omitempty"`
	Kind     Side            `json:"kind"`
	Value    *float64        `json:"value,omitempty"`
	Allowed  *Range          `json:"allowed,omitempty"`
	Newest   *time.Time      `json:"newest,omitempty"`
	Columns  []ColumnFinding `json:"columns,omitempty"`
}

// FailingGroups returns Groups, or nil for a check without group_by.
func (f Finding) FailingGroups() []GroupFinding {
	if f.Grouping == nil {
		return nil
	}
	return f.Groups
}

// member is one group's verdict.
type member struct {
	Finding
	group measure.Group
	isNew bool
}

// Whole returns the case without its groups.
func (c Case) Whole() Case {
	whole := *c.Settings
	whole.GroupBy, c.Settings = nil, &whole
	return c.about("")
}

// OfGroup returns the case of one among some groups. Its messages follow the group's label.
func (c Case) OfGroup(group measure.Group, among int) Case {
	part := *c.Settings
	part.GroupBy, c.Settings, c.among = nil, &part, among
	c.Past.Stuck, c.Past.JudgedSince, c.Past.Loading.Seen = nil, 0, c.Clock
	return c.about(group)
}

// about keeps what the past says of one group, or with "" of all rows.
func (c Case) about(group measure.Group) Case {
	if c.Rule.About == Segments {
		c.Past.Wrong = slices.DeleteFunc(slices.Clone(c.Past.Wrong), func(s Segment) bool { return s.Group != group })
	}
	if stuck := c.Past.Stuck; stuck != nil && stuck.Group != group {
		c.Past.Stuck = nil
	}
	c.Past.Levels = slices.Clone(c.Past.Levels)
	for i, level := range c.Past.Levels {
		if level.Groups != nil && !slices.Contains(level.Groups, group) && (group == "" || len(level.Groups) < ListedGroups) {
			c.Past.Levels[i].IsShared = true
		}
	}
	if group != "" && c.Bounds == Inferred && c.Rule.countsRows { // What the whole table did, its groups did together.
		c.Past.Muted, c.Past.Levels = nil, slices.DeleteFunc(c.Past.Levels, func(l Level) bool { return l.IsShared || l.Groups == nil })
	}
	return c
}

// roll is the groups of a case, and the answers about them.
type roll struct {
	Case
	queries []measure.Query
	answers []measure.Answer
	groups  []measure.Group
	// first is the answer that tells when each group has rows, within the span that the case reads.
	first measure.Answer
	since time.Time // a group with no rows before it is new; zero if none can be
}

func (c Case) newRoll(facts Facts) roll {
	r := roll{Case: c, queries: c.needs().Queries, answers: facts.Answers}
	i := slices.IndexFunc(r.queries, func(q measure.Query) bool { return q.By != nil })
	query, seen := r.queries[i], map[measure.Group]bool{}
	if r.first = r.answers[i]; query.Grain != "" && !query.Span.To.IsZero() && c.Rule.About != Segments {
		r.first = r.first.Narrow(query, query.Span.To) // Earlier days that were wrong may have widened it.
	}
	for group := range r.first.Groups {
		seen[group] = true
	}
	for k, other := range r.queries {
		for group := range r.answers[k].Groups {
			seen[group] = seen[group] || other.IsOfOther
		}
	}
	for _, group := range c.watched() {
		seen[group] = true
	}
	maps.DeleteFunc(seen, func(group measure.Group, isIn bool) bool { return !isIn })
	r.groups = slices.Sorted(maps.Keys(seen))
	if !query.Since.IsZero() && (r.leftOut() > 0 || len(r.first.Segments.Within(calendar.Span{To: query.Since})) > 0) {
		r.since = query.Since
	}
	return r
}

// leftOut returns how many groups passed in the warehouse.
func (r roll) leftOut() int { return r.first.GroupsTotal - len(r.first.Groups) }

func (r roll) isNew(group measure.Group) bool {
	segments := r.first.Groups[group].Segments
	return !r.since.IsZero() && len(segments) > 0 && !segments[0].Start.Before(r.since)
}

// factsOf returns the answers as if the table had only a group's rows, or with "" no groups.
// A new group's segments begin after its first, which may be part of one.
func (r roll) factsOf(group measure.Group, ask func(...measure.Query) []measure.Answer) Facts {
	facts := Facts{Answers: slices.Clone(r.answers), Ask: ask}
	for i, query := range r.queries {
		answer := &facts.Answers[i]
		if group != "" && query.By != nil {
			*answer = answer.Of(group)
		}
		if query.Since.IsZero() || r.Rule.About != Segments || r.Bounds == Inferred {
			continue
		}
		if query.Span.From = query.Since; i == 0 && r.isNew(group) {
			query.Span.From = r.Interval.End(answer.Segments[0].Start, r.Zone)
		}
		answer.Segments = answer.Segments.Within(query.Span).WithEmpty(answer.Field.Starts(query))
		answer.Total = len(answer.Segments)
	}
	return facts
}

// askNothing leaves wrong what only a costly question could excuse.
func askNothing(queries ...measure.Query) []measure.Answer {
	return make([]measure.Answer, len(queries))
}

// judge is the rule's verdict on all of the case's groups, if it has any.
func (c Case) judge(facts Facts) Finding {
	if c.GroupBy == nil {
		return c.Rule.judge(c, facts)
	}
	if c.Rule.align != nil {
		facts.Answers = c.Rule.align(facts.Answers)
	}
	r, total := c.newRoll(facts), Finding{}
	judgeWhole := func() Finding { return c.Rule.judge(c.Whole(), r.factsOf("", facts.Ask)) }
	if c.Bounds == Inferred {
		if total = judgeWhole(); total.Kept != nil {
			r.Past.Kept = *total.Kept
		}
	}
	members, gone := r.followGone(r.members())
	if total.Status == Fail && c.Bounds == Inferred && !c.Rule.hasPeers {
		members = withoutTheCrowd(members)
	}
	finding := r.combine(total, members)
	if finding.Status == Skipped && c.Bounds != Inferred { // With no group to judge, the table may still have stopped.
		if whole := judgeWhole(); whole.Status == Fail || len(members) == 0 {
			whole.Grouping = finding.Grouping
			finding = whole
		}
	}
	if c.IsDrawn {
		if c.Rule.About == Segments && c.Bounds != Inferred {
			finding.All = judgeWhole().All
		}
		finding.All.Groups = make(map[measure.Group]Finding, len(members))
		for _, m := range members {
			finding.All.Groups[m.group] = m.Finding
		}
	}
	if c.Rule.countsRows {
		finding.Kept = c.keep(Kept{Gone: gone})
	}
	return finding
}

func (r roll) members() []member {
	if r.Bounds == Inferred && r.Rule.hasPeers {
		return r.judgePeers()
	}
	members := make([]member, len(r.groups))
	for i, group := range r.groups {
		m := member{group: group, isNew: r.isNew(group)}
		if m.Status = Skipped; !m.isNew || r.Rule.About == Segments {
			m.Finding = r.Rule.judge(r.OfGroup(group, len(r.groups)), r.factsOf(group, askNothing))
		}
		if m.Distribution != nil && m.SegmentsTotal == 0 {
			m.Status = Skipped
		}
		members[i] = m
	}
	return members
}

// withoutTheCrowd lets the groups pass if most of them fail as the table does.
func withoutTheCrowd(members []member) []member {
	counts := statuses(members)
	for i, m := range members {
		if m.Status == Fail && !m.isCarried && counts[Fail] > counts[Pass] {
			members[i].Status = Pass
		}
	}
	return members
}

func statuses(members []member) map[Status]int {
	counts := map[Status]int{}
	for _, m := range members {
		counts[m.Status]++
	}
	return counts
}
