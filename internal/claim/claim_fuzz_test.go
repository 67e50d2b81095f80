package claim

import "testing"

func FuzzPolitenessChangesNoClaim(f *testing.F) {
	f.Add("Prefer tabs over spaces from now on")
	f.Add("Don’t use `os.path`, ever")
	f.Fuzz(func(t *testing.T, rule string) {
		if claim := Of(rule); claim.subject != rule && Of("Please "+rule) != claim {
			t.Fatalf("a polite %q claims %v, not %v", rule, Of("Please "+rule), claim)
		}
	})
}
