package campaign

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/suggest"
	"github.com/afterword/afterword/internal/wire"
)

const (
	active  = "active"
	stopped = "stopped"
	maxName = 200
)

// All returns the project's campaigns, oldest first.
func All(c *op.Call) ([]afterword.Campaign, error) {
	var heads []int64
	campaigns, err := db.All(c.Tx, func(row db.Row) (k afterword.Campaign, err error) {
		var head int64
		err = row.Scan(&k.ID, &k.Name, &k.Metric, &k.Goal, &k.Folder, &k.CreatedBy, (*db.Time)(&k.CreatedAt), (*db.Time)(&k.StoppedAt),
			&k.Candidates, &k.Kept, &head)
		if k.Status, heads = active, append(heads, head); !k.StoppedAt.IsZero() {
			k.Status = stopped
		}
		return k, err
	}, `SELECT id, name, metric, goal, folder, created_by, created_at, stopped_at, candidates, kept, head_id
		FROM campaigns WHERE project_id = $1 ORDER BY id`, c.Project.ID)
	for i := 0; err == nil && i < len(heads); i++ {
		var head []trial
		if head, err = trials(c, `id = $2`, heads[i]); len(head) > 0 {
			campaigns[i].Head = &head[0].Candidate
		}
	}
	return campaigns, err
}

func insertCampaign(c *op.Call, k afterword.Campaign) error {
	return c.Exec(`INSERT INTO campaigns (project_id, id, name, metric, goal, folder, created_by, created_at, stopped_at, candidates, kept, head_id)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 0, 0, 0)`,
		c.Project.ID, k.ID, k.Name, k.Metric, k.Goal, k.Folder, k.CreatedBy, db.Time(k.CreatedAt), db.Time(k.StoppedAt))
}

func onlyActive(campaigns []afterword.Campaign) []afterword.Campaign {
	return slices.DeleteFunc(slices.Clone(campaigns), func(k afterword.Campaign) bool { return k.Status != active })
}

func names(campaigns []afterword.Campaign) []string {
	all := make([]string, len(campaigns))
	for i, k := range campaigns {
		all[i] = k.Name
	}
	return all
}

func reference(id int64) string { return fmt.Sprintf("campaign#%d", id) }

// choose returns the campaign that a request means. With no name and none active it returns the zero value,
// which stands for the project itself.
func choose(c *op.Call, name string) (afterword.Campaign, error) {
	campaigns, err := All(c)
	if err != nil {
		return afterword.Campaign{}, err
	}
	if name = strings.TrimSpace(name); name != "" {
		return named(campaigns, name)
	}
	switch likely := nearest(onlyActive(campaigns), callersFolder(c)); len(likely) {
	case 0:
		return afterword.Campaign{}, nil
	case 1:
		return likely[0], nil
	default:
		return afterword.Campaign{}, afterword.Errorf(afterword.Invalid,
			"several campaigns are active (%s): say which with --campaign NAME", strings.Join(names(likely), ", "))
	}
}

func named(campaigns []afterword.Campaign, name string) (afterword.Campaign, error) {
	at := slices.IndexFunc(campaigns, func(k afterword.Campaign) bool { return strings.EqualFold(k.Name, name) })
	if at < 0 {
		at = slices.IndexFunc(campaigns, func(k afterword.Campaign) bool { return name == reference(k.ID) || name == strconv.FormatInt(k.ID, 10) })
	}
	if at >= 0 {
		return campaigns[at], nil
	}
	if name == "0" {
		return afterword.Campaign{}, nil // the project itself
	}
	hint := "`afterword campaign list` shows the project's campaigns"
	if near := suggest.Nearest(name, names(campaigns)); near != "" {
		hint = fmt.Sprintf("did you mean %q?", near)
	}
	return afterword.Campaign{}, afterword.Errorf(afterword.NotFound, "there is no campaign %.60q: %s", name, hint)
}

func callersFolder(c *op.Call) string { return cmp.Or(c.Caller.Checkout.Dir, c.Caller.Checkout.Folder) }

// nearest returns the campaigns that were started in the closest folder around dir, or all if none was.
func nearest(campaigns []afterword.Campaign, dir string) []afterword.Campaign {
	asPrefix := func(folder string) string { return strings.TrimSuffix(strings.ReplaceAll(folder, `\`, "/"), "/") + "/" }
	closest := ""
	for _, k := range campaigns {
		if len(k.Folder) > len(closest) && strings.HasPrefix(asPrefix(dir), asPrefix(k.Folder)) {
			closest = k.Folder
		}
	}
	return slices.DeleteFunc(slices.Clone(campaigns), func(k afterword.Campaign) bool { return closest != "" && k.Folder != closest })
}

// require is choose for what only a campaign can have.
func require(c *op.Call, name string) (afterword.Campaign, error) {
	chosen, err := choose(c, name)
	if err == nil && chosen.ID == 0 {
		err = afterword.Errorf(afterword.NotFound, "no campaign is active: name one, or start one with `afterword campaign start NAME`")
	}
	return chosen, err
}

func requireActive(c *op.Call, name string) (afterword.Campaign, error) {
	chosen, err := require(c, name)
	if err == nil && chosen.Status != active {
		err = afterword.Errorf(afterword.Conflict, "the campaign %s has stopped; start another with `afterword campaign start NAME`", chosen.Name)
	}
	return chosen, err
}

func checkCampaign(k afterword.Campaign) error {
	if _, err := oneLine("the campaign's name", k.Name, maxName); err != nil {
		return err
	}
	if strings.Contains(k.Name, "#") || strings.Trim(k.Name, "0123456789") == "" {
		return afterword.Errorf(afterword.Invalid, "a campaign's name cannot hold # or be only digits, since campaigns are also called by their numbers")
	}
	return cmp.Or(op.Within("the metric", k.Metric, maxName), suggest.OneOf("goal", cmp.Or(k.Goal, "min"), "min", "max"))
}

func start(c *op.Call, request afterword.StartCampaignRequest) (response afterword.CampaignResponse, err error) {
	started := afterword.Campaign{
		Name: strings.Join(strings.Fields(request.Name), " "), Metric: strings.Join(strings.Fields(request.Metric), " "), Goal: request.Goal,
		Status: active, Folder: callersFolder(c), CreatedBy: c.Caller.Actor, CreatedAt: c.Now,
	}
	campaigns, err := All(c)
	if err := cmp.Or(err, checkCampaign(started)); err != nil {
		return response, err
	}
	for _, k := range campaigns {
		if strings.EqualFold(k.Name, started.Name) {
			return response, afterword.Errorf(afterword.Conflict, "the campaign %s exists already, and is %s: choose another name", k.Name, k.Status)
		}
	}
	if started.ID, err = c.Next(c.Project.ID, "campaigns"); err != nil {
		return response, err
	}
	return afterword.CampaignResponse{Campaign: started, Masked: c.Masked()}, insertCampaign(c, started)
}

func list(c *op.Call, _ wire.None) (afterword.CampaignsResponse, error) {
	campaigns, err := All(c)
	return afterword.CampaignsResponse{Campaigns: campaigns}, err
}

func show(c *op.Call, request afterword.CampaignRequest) (response afterword.ShowCampaignResponse, err error) {
	if response.Campaign, err = require(c, request.Campaign); err != nil {
		return response, err
	}
	if response.Ideas, err = ideas(c, `campaign_id = $2`, response.Campaign.ID); err != nil {
		return response, err
	}
	tried, err := trials(c, `campaign_id = $2`, response.Campaign.ID)
	for _, each := range tried {
		response.Candidates = append(response.Candidates, each.Candidate)
	}
	return response, err
}
