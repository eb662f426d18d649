package secrets

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

// In these, SECRET stands where a secret does.
var leaks = []string{
	`API_TOKEN=SECRET make deploy`,
	`export DB_PASSWORD='SECRET and more'; run`,
	`env AWS_SECRET_ACCESS_KEY="SECRET" aws s3 ls`,
	`DATABASE_URL=SECRET rake`,
	`sh -c "A=1 GH_TOKEN=SECRET gh pr list"`,
	`A="b GH_TOKEN=SECRET" run`,
	`TOKEN=$(login --password SECRET)`,
	`tool --verbose --api-key SECRET`,
	`tool --token=SECRET`,
	`echo ${DB_PASSWORD:-SECRET} ${API_TOKEN:=SECRET}`,
	`echo ${A_TOKEN:-${B_TOKEN:-SECRET}}`,
	`aws configure set aws_secret_access_key SECRET`,
	`curl -H "Authorization: Bearer SECRET" https://example.com`,
	`curl -H 'X-Api-Key: SECRET' https://example.com`,
	`curl -H 'Cookie: id=SECRET' https://example.com`,
	`curl -su dev:SECRET https://example.com`,
	`curl 'https://example.com/?a=1&access_token=SECRET&b=2'`,
	`curl -d '{"user": "dev", "password": "SECRET"}' https://example.com`,
	`curl -d "{\"password\": \"SECRET\"}" https://example.com`,
	`git clone https://dev:SECRET@example.com/r.git`,
	`curl https://hooks.slack.com/services/T0/B0/SECRET`,
	`echo ghp_0123456789abSECRET | gh auth login --with-token`,
	`mysql -u root -pSECRET shop`,
	`docker login -u dev -p SECRET`,
	`redis-cli -a SECRET ping`,
	`gh secret set NAME --body SECRET`,
	`kubectl create secret generic s --from-literal=a=SECRET`,
	`openssl enc -pass pass:SECRET`,
	`psql -c "ALTER USER dev PASSWORD 'SECRET'"`,
	"cat > k <<EOF\n-----BEGIN OPENSSH PRIVATE KEY-----\nSECRET\n",
}

func withSecret(leak, secret string) string {
	return regexp.MustCompile(`([^_])SECRET`).ReplaceAllString(leak, "${1}"+secret)
}

func TestMaskHides(t *testing.T) {
	for _, leak := range leaks {
		if got := Mask(withSecret(leak, "hunter2x")); strings.Contains(got, "hunter2x") || !strings.Contains(got, Masked) {
			t.Errorf("%s became %s", leak, got)
		}
	}
}

func TestMaskKeepsTheRest(t *testing.T) {
	for text, want := range map[string]string{
		`TOKEN=abc make deploy && rm x`:            `TOKEN=*** make deploy && rm x`,
		`git clone https://dev:abc@example.com/r`:  `git clone https://dev:***@example.com/r`,
		`curl -H "Authorization: Bearer $TOKEN" x`: "",
		`echo ${GITHUB_TOKEN:-unset} "${GH_TOKEN:+set}" ${API_KEY:0:4} ${API_KEY:-} ${API_KEY:?needed} ${API_KEY:-<not set>}`: "",
		`TOKEN="$OTHER" PATH=/bin TOKEN_FILE=f run`: "",
		`git log --author=dev --patch -p HEAD`:      "",
		`mkdir -p keys && grep -rn password src`:    "",
	} {
		if want == "" {
			want = text
		}
		if got := Mask(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

// In quadratic time these would take hours.
func TestMaskIsLinear(t *testing.T) {
	for _, unit := range []string{"key_file=", "token=$", "Cookie: $", `a="`, "key", "://a:", "pass:$", " -p$ mysql", "-----BEGIN PRIVATE KEY"} {
		text := "token " + strings.Repeat(unit, (256<<10)/len(unit))
		if got := Mask(text + "\nPASSWORD=hunter2x"); strings.Contains(got, "hunter2x") {
			t.Errorf("a secret after many %q was kept", unit)
		}
	}
}

func FuzzMask(f *testing.F) {
	for i, leak := range leaks {
		f.Add(leak, uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, pick uint8) {
		if got := Mask(text); utf8.ValidString(text) && !utf8.ValidString(got) || got != text && !strings.Contains(got, Masked) {
			t.Errorf("%q became %q", text, got)
		}
		// Nothing that follows a secret uncovers it.
		const secret = "hunter2x"
		if leak := withSecret(leaks[int(pick)%len(leaks)], secret) + "\n" + text; !strings.Contains(text, secret) && strings.Contains(Mask(leak), secret) {
			t.Errorf("%q became %q", leak, Mask(leak))
		}
	})
}
