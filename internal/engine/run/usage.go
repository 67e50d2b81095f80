package run

import (
	"cmp"
	"math"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
)

// An amount is tokens and their cost, in millionths of a dollar.
type amount struct {
	afterword.Tokens
	cost      *int64
	estimated bool
}

func amountOf(tokens afterword.Tokens, usd *float64, estimated bool) amount {
	if usd == nil {
		return amount{Tokens: tokens}
	}
	return amount{tokens, new(int64(math.Round(*usd * 1e6))), estimated}
}

func dollars(micros int64) float64 { return float64(micros) / 1e6 }

func (a amount) usd() *float64 {
	if a.cost == nil {
		return nil
	}
	return new(dollars(*a.cost))
}

// unpriced reports whether something was spent at an unknown cost.
func (a amount) unpriced() bool { return a.cost == nil && a.TotalTokens() > 0 }

// plus adds amounts. A cost that covers only some of the tokens is no more than an estimate.
func (a amount) plus(b amount) amount {
	sum := amount{Tokens: a.PlusTokens(b.Tokens), cost: a.cost}
	if a.cost == nil {
		sum.cost = b.cost
	} else if b.cost != nil {
		sum.cost = new(*a.cost + *b.cost)
	}
	sum.estimated = sum.cost != nil && (a.estimated || b.estimated || a.unpriced() || b.unpriced())
	return sum
}

// without returns what is left of a after b, never less than nothing.
func (a amount) without(b amount) amount {
	a.Tokens = afterword.Tokens{
		Input: max(a.Input-b.Input, 0), Output: max(a.Output-b.Output, 0),
		CacheRead: max(a.CacheRead-b.CacheRead, 0), CacheWrite: max(a.CacheWrite-b.CacheWrite, 0),
	}
	if a.cost != nil && b.cost != nil {
		a.cost = new(max(*a.cost-*b.cost, 0))
	}
	return a
}

// fuller chooses between two accounts of the same work. Usage only grows, so the
// one with more tokens is the later, and at a tie the agent's own cost beats an estimate.
func fuller(known, reported amount) amount {
	switch {
	case reported.TotalTokens() < known.TotalTokens():
		return known
	case reported.cost == nil && known.cost != nil:
		reported.cost, reported.estimated = known.cost, known.estimated || reported.TotalTokens() > known.TotalTokens()
	case reported.TotalTokens() == known.TotalTokens() && reported.estimated && known.cost != nil && !known.estimated:
		return known
	}
	return reported
}

// corrected applies figures that someone gave by hand: what they state replaces
// what was known, except that an estimate never replaces a real cost.
func corrected(known, stated amount) amount {
	known.Tokens = afterword.Tokens{
		Input: cmp.Or(stated.Input, known.Input), Output: cmp.Or(stated.Output, known.Output),
		CacheRead: cmp.Or(stated.CacheRead, known.CacheRead), CacheWrite: cmp.Or(stated.CacheWrite, known.CacheWrite),
	}
	if stated.cost != nil && (!stated.estimated || known.cost == nil || known.estimated) {
		known.cost, known.estimated = stated.cost, stated.estimated
	}
	return known
}

// An entry is a row of session_usage: a run's share of a session, or with no run a report.
type entry struct {
	session, run, part string
	amount
}

const entryColumns = "session, run_id, part, tokens_input, tokens_output, tokens_cache_read, tokens_cache_write, cost, cost_estimated"

func entries(tx *db.Tx, where string, args ...any) ([]entry, error) {
	return db.All(tx, func(row db.Row) (e entry, err error) {
		err = row.Scan(&e.session, &e.run, &e.part, &e.Input, &e.Output, &e.CacheRead, &e.CacheWrite, &e.cost, &e.estimated)
		return e, err
	}, "SELECT "+entryColumns+" FROM session_usage WHERE "+where+" ORDER BY session, run_id, part", args...)
}

func (e entry) save(tx *db.Tx) error {
	return tx.Exec("INSERT INTO session_usage ("+entryColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (session, run_id, part) DO UPDATE SET tokens_input = $4, tokens_output = $5,
			tokens_cache_read = $6, tokens_cache_write = $7, cost = $8, cost_estimated = $9`,
		e.session, e.run, e.part, e.Input, e.Output, e.CacheRead, e.CacheWrite, e.cost, db.Flag(e.estimated))
}

// ownSession stands in for the session of usage that names none.
func ownSession(runID string) string { return "run:" + runID }

// account files a report, and gives the run all of the session that no other run has.
//
// A session may be reported as running totals (by hooks, from its transcript) and in parts
// (by a loop, from each invocation's output). Both describe the same work, so the fuller counts.
func account(tx *db.Tx, runID string, usage afterword.Usage) error {
	report := entry{session: usage.Session, part: usage.Part, amount: amountOf(usage.Tokens, usage.CostUSD, usage.CostEstimated)}
	merge := fuller
	if usage.Session == "" {
		report.session, merge = ownSession(runID), corrected
	}
	if err := tx.Lock("usage " + report.session); err != nil {
		return err
	}
	known, err := entries(tx, "session = $1", report.session)
	if err != nil {
		return err
	}
	var totals, parts, others, share amount
	for _, e := range known {
		switch {
		case e.run == runID:
			share = e.amount
		case e.run != "":
			others = others.plus(e.amount)
		case e.part == report.part:
			report.amount = merge(e.amount, report.amount)
		case e.part == "":
			totals = e.amount
		default:
			parts = parts.plus(e.amount)
		}
	}
	if report.part == "" {
		totals = report.amount
	} else {
		parts = parts.plus(report.amount)
	}
	if err := report.save(tx); err != nil {
		return err
	}
	// An imported run has a share and no reports behind it, so the share too is an account to be weighed.
	return entry{session: report.session, run: runID, amount: merge(share, fuller(parts, totals).without(others))}.save(tx)
}

// spent adds up a run's shares of sessions. Figures given by hand describe the same work, so they correct that sum.
func spent(tx *db.Tx, runID string) (total amount, err error) {
	shares, err := entries(tx, "run_id = $1", runID)
	var stated amount
	for _, share := range shares {
		if share.session == ownSession(runID) {
			stated = share.amount
		} else {
			total = total.plus(share.amount)
		}
	}
	return corrected(total, stated), err
}
