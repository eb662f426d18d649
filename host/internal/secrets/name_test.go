package secrets

import (
	"strings"
	"testing"

	"cchost/pdk"
)

// Each word of the one list must work in the use that its row names.
func TestEverySecretWordCounts(t *testing.T) {
	for _, row := range pdk.SecretWords {
		for word := range strings.FieldsSeq(row.Words) {
			name := "ACME_" + word
			if row.InVariable != 0 && !IsName(name) {
				t.Errorf("%s is no secret variable", name)
			}
			if got := kindOfName(strings.ToLower(name)); row.InSetting != pdk.HoldsNoSecret && got != row.InSetting {
				t.Errorf("the setting %s holds %d, want %d", name, got, row.InSetting)
			}
		}
	}
}
