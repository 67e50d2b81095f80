package workspace

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"
)

// setter checks a value from a file, and stores it if it is good. Its error completes a sentence that starts with the key.
type setter func(value any) error

// tuningSettings are the keys of [memory] that a repository may set.
func tuningSettings(c *Config) map[string]setter {
	return map[string]setter{
		"enabled":               boolean(&c.Enabled),
		"documents":             list(&c.Documents),
		"files":                 list(&c.Files),
		"budget":                tokens(&c.Budget),
		"decay_rate":            fraction(&c.DecayRate),
		"decay_clock":           choice(&c.DecayClock, "active", "calendar"),
		"min_confidence":        fraction(&c.MinConfidence),
		"prune_threshold":       fraction(&c.PruneThreshold),
		"allow_evaluation_data": boolean(&c.AllowEvaluationData),
	}
}

// userSettings reach outside the repository or decide whom to trust.
func userSettings(c *Config, getenv func(string) string) map[string]setter {
	return map[string]setter{
		"store":             storeAddress(&c.Store),
		"org":               text(&c.Org),
		"trusted_reviewers": list(&c.TrustedReviewers),
		"distiller":         command(&c.Distiller, getenv),
		"learn_github":      boolean(&c.LearnGitHub),
	}
}

func priceSettings(p *Price) map[string]setter {
	return map[string]setter{
		"input":       dollars(&p.Input),
		"output":      dollars(&p.Output),
		"cache_read":  dollars(&p.CacheRead),
		"cache_write": dollars(&p.CacheWrite),
	}
}

func webhookSettings(w *Webhooks) map[string]setter {
	return map[string]setter{
		"url":    address(&w.URL, "must be an http:// or https:// URL", "http", "https"),
		"secret": text(&w.Secret),
		"events": list(&w.Events),
	}
}

func boolean(target *bool) setter {
	return func(value any) error {
		b, ok := value.(bool)
		if !ok {
			return errors.New("must be true or false, without quotes")
		}
		*target = b
		return nil
	}
}

func text(target *string) setter {
	return func(value any) error {
		s, _ := value.(string)
		if s = strings.TrimSpace(s); s == "" {
			return errors.New("must be text in quotes, and not empty")
		}
		*target = s
		return nil
	}
}

func choice(target *string, choices ...string) setter {
	return func(value any) error {
		s, _ := value.(string)
		if !slices.Contains(choices, s) {
			return fmt.Errorf(`must be "%s"`, strings.Join(choices, `" or "`))
		}
		*target = s
		return nil
	}
}

// list also takes one string for a list of one.
func list(target *[]string) setter {
	return func(value any) error {
		items, ok := value.([]any)
		if !ok {
			items = []any{value}
		}
		texts := make([]string, len(items))
		for i, item := range items {
			if texts[i], ok = item.(string); !ok {
				return errors.New(`must be a list of texts in quotes, such as ["a", "b"]`)
			}
		}
		*target = texts
		return nil
	}
}

func tokens(target *int) setter {
	return func(value any) error {
		n, _ := value.(int64)
		if n < 1 || n > 1_000_000 {
			return errors.New("must be a whole number of tokens from 1 to 1000000, such as 2000")
		}
		*target = int(n)
		return nil
	}
}

func fraction(target *float64) setter {
	return number(target, 1, "must be a number from 0 to 1, such as 0.1")
}

func dollars(target *float64) setter {
	return number(target, math.MaxFloat32, "must be US dollars per million tokens, such as 3.75")
}

func number(target *float64, highest float64, expected string) setter {
	return func(value any) error {
		n, ok := value.(float64)
		if whole, isWhole := value.(int64); isWhole {
			n, ok = float64(whole), true
		}
		if !ok || math.IsNaN(n) || n < 0 || n > highest {
			return errors.New(expected)
		}
		*target = n
		return nil
	}
}

// address never repeats the value in its error, since a URL may hold a password.
func address(target *string, expected string, schemes ...string) setter {
	return func(value any) error {
		s, _ := value.(string)
		if scheme, rest, ok := strings.Cut(s, "://"); !ok || !slices.Contains(schemes, scheme) || rest == "" {
			return errors.New(expected)
		}
		*target = s
		return nil
	}
}

func storeAddress(target *string) setter {
	return func(value any) error {
		if value == "local" {
			*target = "local"
			return nil
		}
		const expected = `must be "local", a postgres:// URL or the http(s):// URL of a server; AFTERWORD_HOME moves the local store`
		return address(target, expected, "postgres", "postgresql", "http", "https")(value)
	}
}

// command takes a list of arguments, or a string that is split as a shell would. No shell runs it.
func command(target *[]string, getenv func(string) string) setter {
	return func(value any) error {
		line, ok := value.(string)
		if !ok {
			return list(target)(value)
		}
		words, err := shell.Fields(line, getenv)
		if err != nil {
			return errors.New(`must be one program with its arguments; for a pipeline, write ["sh", "-c", "a | b"]`)
		}
		*target = words
		return nil
	}
}
