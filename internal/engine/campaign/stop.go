package campaign

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/brief"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/note"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/wire"
)

// family is all that one campaign did about one family of ideas.
type family struct {
	name  string
	ideas []afterword.Idea
	tries []try
}

// try is a candidate with the head that it was measured against.
type try struct {
	trial
	head *afterword.Candidate
}

func stop(c *op.Call, request afterword.CampaignRequest) (response afterword.StopCampaignResponse, err error) {
	chosen, err := require(c, request.Campaign)
	if err != nil || chosen.Status == stopped {
		return afterword.StopCampaignResponse{Campaign: chosen}, err
	}
	families, err := familiesOf(c, chosen)
	if err != nil {
		return response, err
	}
	for _, f := range families {
		lesson, written, err := conclude(c, chosen, f)
		if err != nil {
			return response, err
		} else if written {
			response.Lessons = append(response.Lessons, lesson.Note)
		} else {
			response.Retained = append(response.Retained, lesson.Note)
		}
	}
	chosen.Status, chosen.StoppedAt = stopped, c.Now
	response.Campaign = chosen
	return response, markStopped(c, chosen)
}

func markStopped(c *op.Call, k afterword.Campaign) error {
	return c.Exec(`UPDATE campaigns SET stopped_at = $3 WHERE project_id = $1 AND id = $2 AND stopped_at = 0`, c.Project.ID, k.ID, db.Time(k.StoppedAt))
}

func familiesOf(c *op.Call, k afterword.Campaign) ([]*family, error) {
	allIdeas, err := ideas(c, `campaign_id = $2`, k.ID)
	if err != nil {
		return nil, err
	}
	var families []*family
	byKey, byIdea := map[string]*family{}, map[int64]*family{}
	for _, idea := range allIdeas {
		key := familyKey(idea.Family)
		if byKey[key] == nil {
			byKey[key] = &family{name: idea.Family}
			families = append(families, byKey[key])
		}
		byKey[key].ideas, byIdea[idea.ID] = append(byKey[key].ideas, idea), byKey[key]
	}
	tried, err := trials(c, `campaign_id = $2`, k.ID)
	var head *afterword.Candidate
	for _, each := range tried {
		if f := byIdea[each.IdeaID]; f != nil {
			f.tries = append(f.tries, try{trial: each, head: head})
		}
		if each.Verdict == keep {
			head = &each.Candidate
		}
	}
	return families, err
}

// conclude writes a family's lesson, unless someone has written one since its last candidate.
func conclude(c *op.Call, k afterword.Campaign, f *family) (lesson *note.Record, written bool, err error) {
	current, err := currentLesson(c, f.name)
	if err != nil {
		return nil, false, err
	}
	if current != nil && current.Source.Channel != wire.ChannelCampaign && (len(f.tries) == 0 || f.tries[len(f.tries)-1].LessonID != current.ID) {
		return current, false, nil
	}
	drawn := afterword.Lesson{Family: f.name, Status: dead, Campaign: k.Name}
	if len(f.tries) == 0 {
		drawn.Status = untested
	} else if f.count(keep) > 0 {
		drawn.Status = promising
	}
	best := f.best(k.Goal)
	if best != nil {
		if drawn.Effect = change(best.Candidate, best.head); drawn.Effect != nil {
			drawn.Metric = cmp.Or(k.Metric, "value")
		}
	}
	return writeLesson(c, drawn, wire.Finding{Draft: afterword.Draft{Text: f.account(k, best)}, Channel: wire.ChannelCampaign})
}

func (f *family) count(verdict string) (count int) {
	for _, each := range f.tries {
		if each.Verdict == verdict {
			count++
		}
	}
	return count
}

// best returns the measured try with the best value. With no goal to say what is better, that is the last one kept,
// else the one that came nearest to its head.
func (f *family) best(goal string) *try {
	measured := slices.DeleteFunc(slices.Clone(f.tries), func(t try) bool { return t.Value == nil || t.Verdict == crash })
	if len(measured) == 0 {
		return nil
	}
	cost := func(t try) float64 {
		switch effect := change(t.Candidate, t.head); {
		case goal == "min":
			return *t.Value
		case goal == "max":
			return -*t.Value
		case t.Verdict == keep:
			return -float64(t.ID)
		case effect != nil:
			return math.Abs(*effect)
		}
		return math.Inf(1)
	}
	best := slices.MinFunc(measured, func(a, b try) int { return cmp.Compare(cost(a), cost(b)) })
	return &best
}

// account tells what was tried and how it went, citing the numbers of ideas and candidates.
func (f *family) account(k afterword.Campaign, best *try) string {
	const mostTitles = 6
	var titles []string
	for i, idea := range f.ideas {
		if i < mostTitles || best != nil && idea.ID == best.IdeaID {
			titles = append(titles, fmt.Sprintf("%s (idea#%d)", idea.Title, idea.ID))
		}
	}
	list := strings.Join(titles, "; ")
	if more := len(f.ideas) - len(titles); more > 0 {
		list += fmt.Sprintf("; and %d more", more)
	}
	if len(f.tries) == 0 {
		return fmt.Sprintf("%s. No candidate in %s.", list, k.Name)
	}
	text := fmt.Sprintf("%s. In %s, %d of %d kept", list, k.Name, f.count(keep), len(f.tries))
	if crashed := f.count(crash); crashed > 0 {
		text += fmt.Sprintf(", %d crashed", crashed)
	}
	cited := f.tries[len(f.tries)-1]
	if best == nil {
		text += fmt.Sprintf("; last was candidate#%d (idea#%d, %s), with no value", cited.ID, cited.IdeaID, cited.Verdict)
	} else {
		cited = *best
		text += fmt.Sprintf("; best was candidate#%d (idea#%d, %s) at %s", cited.ID, cited.IdeaID, cited.Verdict, brief.Number(*cited.Value))
		if cited.head != nil && cited.head.Value != nil {
			text += fmt.Sprintf(" against %s (candidate#%d)", brief.Number(*cited.head.Value), cited.head.ID)
		}
	}
	if cited.Comment != "" {
		return text + ": " + cited.Comment
	}
	return text + "."
}
