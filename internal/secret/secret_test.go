package secret_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/afterword/afterword/internal/proptest"
	"github.com/afterword/afterword/internal/secret"
)

// Samples are put together at run time, so that no scanner takes this file for a leak.
var (
	random     = strings.Repeat("a1B2c3D4e5F6", 3)
	jwt        = "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxMjM0In0." + random
	keyLine    = strings.Repeat("MIIEvQIBADANBg9w", 4)
	privateKey = "-----BEGIN RSA " + "PRIVATE KEY-----\n" + keyLine + "\n" + keyLine + "\nAQ==\n-----END RSA PRIVATE KEY-----"
)

// Each secret lies between « and ».
var secrets = []string{
	"Push with «ghp_" + random + "».",
	"«ghp_" + strings.Repeat("a", 36) + "», «github_pat_11ABCDEFG0_" + random + "»",
	"令牌是«ghs_" + random + "»请保密",
	`log\n«ghp_` + random + `» x%20«ghp_` + random + "» \x1b[31m«ghp_" + random + "»\x1b[0m",
	"«awt_" + random + "abcd»",
	"«sk-ant-api03-" + random + "_x-AA» and «sk-proj-" + random + "»",
	"«sk_live_" + random + "» «whsec_" + random + "» «glpat-" + random[:20] + "»",
	"«AKIA" + "IOSFODNN7EXAMPLE» «AIza" + random[:35] + "» «npm_" + random + "» «hf_" + random + "»",
	"«xoxb-" + "1234567890-1234567890123-" + random[:24] + "»",
	"the cookie holds «" + jwt + "».",
	"«eyJhbGciOiJIUzI1NiJ9.eyJ" + strings.Repeat(random, 200) + "." + random + "» is long",
	"before\n«" + privateKey + "»\nafter",
	`{"private_key": "«` + strings.ReplaceAll(privateKey, "\n", `\n`) + `»"}`,
	"«-----BEGIN OPENSSH " + "PRIVATE KEY-----\n" + keyLine + "»\nand then it was cut",
	"postgres://app:«hunter2»@db:5432/shop",
	"redis://:«swordfish»@cache and amqp://a:«p@ss»@mq/x",
	"mysql://root:«pa/ss#1»@db/shop",
	"https://«" + random + "»@git.example.com/acme/shop",
	"https://x-access-token:«ghs_" + random + "»@github.com/a/b",
	"https://hooks.slack.com/services/«T0000001/B0000001/" + random[:24] + "»",
	"https://api.example.com/v1?api_key=«" + random + "»&page=2",
	"Server=db;User=sa;Password=«Tr0ub4dor&3»;Encrypt=true",
	"password=«swordfish»",
	"Log in with password: «hunter2», then wait.",
	"export DB_PASSWORD=«postgres»",
	"PGPASSWORD=«secret» psql",
	"SMTP_PASSWORD=«blue.green.horse»",
	"DB_PASS=«p4$$w0rd!»",
	"db:\n  password: «swordfish»\n  port: 5432",
	"spring.datasource.password = «swordfish»",
	`{"password": "«correct horse battery»", "user": "ana"}`,
	`{\"client_secret\":\"«` + random + `»\"}`,
	`password := "«a\"b»"`,
	"**Password:** «hunter2»",
	"AWS_SECRET_ACCESS_KEY=«wJalrXUtnFEMI/K7MDENG/" + "bPxRfiCYEXAMPLEKEY»",
	"aws_secret_access_key = «/JalrXUtnFEMI/K7MDENG/" + "bPxRfiCY9XAMPLEKEY»",
	"JWT_SECRET=«my_super_secret»",
	"STRIPE_KEY=«" + random + "»",
	"HEROKU_API_KEY=«123e4567-e89b-12d3-a456-426614174000»",
	"TOKEN=«" + strings.Repeat(random, 200) + "» is long",
	"X-Api-Key: «" + random + "»",
	"API key: «" + random + "»",
	"//registry.example.com/:_authToken=«" + random + "»",
	"Authorization: Bearer «" + random + "»",
	`curl -H "Authorization: Basic «dXNlcjpwYXNz»" localhost`,
	"send Bearer «" + random + "» with it",
	"curl -u admin:«swordfish» localhost",
	"deploy --password «hunter2» --token «" + random + "»",
	"The staging password is «hunter2».",
	"The API key is «" + random + "»",
	"password=«hunter2»，然后登录",
}

var harmless = []string{
	"",
	"after 9fceb02d0ae598e95dc970b74767f19372d61af8 and 123e4567-e89b-12d3-a456-426614174000",
	"sha256:" + strings.Repeat("9fceb02d", 8),
	"The token is stored hashed, and the password is argon2id. The secret is base64-encoded.",
	"password: must be at least 12 characters",
	"The password is required. Reset the password first. A password 256-bit long.",
	"password=$DB_PASSWORD token=${TOKEN} secret=$(cat f) api_key=<your key> password=%s pwd=%PASS%",
	"password=${PASSWORD:-none} password=**** password=xxxx password=... api_key=YOUR_API_KEY",
	"token: ${{ secrets.GITHUB_TOKEN }}\nid-token: write\npersist-credentials: false",
	"postgres://app:${PASSWORD}@db/shop postgres://app:<password>@db ssh://git@host:22/a/b",
	"http://localhost:8080/users/ana@example.com https://example.com/@scope/pkg http://[::1]:80/a@b",
	"password = os.Getenv(\"DB_PASSWORD\"); token = cfg.Auth.Token; secret=process.env.SECRET",
	"connect(password=password, token=accessToken, secret=client_secret)",
	"password: string\ntoken: Optional[str]\nsecret: Secret<String>",
	`"password": "Wrong password, try again"`,
	"SyntaxError: Unexpected token: punc, unexpected token: '}' max_tokens=4096 token=EOF",
	"--- PASS: TestCart2 (0.00s) bypass=1 PWD=/home/dev first_pass=true",
	"token.go:12:9: undefined: Token\nauth/password:12:3 syn::token::Brace2x",
	"private_key=/etc/ssl/server.pem password_file=/run/secrets/db",
	"sk-learn-is-a-library-for-python3 task-runner-configuration-v2 npm_config_registry hf_hub_download",
	"CACHE_KEY=linux-go-" + "9fceb02d0ae598e95dc970b7 PRIMARY_KEY=customer_id",
	"Authorization: Bearer $TOKEN, or Authorization: required. Bearer authentication is used.",
	"Keys start with -----BEGIN PRIVATE KEY----- and end with -----END PRIVATE KEY-----.",
	"-----BEGIN CERTIFICATE-----\n" + keyLine + "\n-----END CERTIFICATE-----",
	"docker run -u 1000:1000 --password-stdin --token TOKEN",
	"TestRefreshTokenIsRotatedAfter30Days token: refreshTokenHandlerV2",
	"org.apache.hadoop:hadoop-auth:jar:3.5.0-SNAPSHOT:compile elixir_erl_pass:translate/2 test[auth=true](org.s3a.ITestS3Guard)",
	"user_pass = '%s:%s' % pair; proxy_auth = base64.b64encode(pair); DB_PASSWORD=process.env.DB_PASSWORD",
	"password: 必须加密保存",
}

func unmarked(sample string) string { return strings.NewReplacer("«", "", "»", "").Replace(sample) }

func TestMaskReplacesOnlyTheSecret(t *testing.T) {
	t.Parallel()
	for _, sample := range secrets {
		want := sample
		for strings.Contains(want, "«") {
			want = want[:strings.Index(want, "«")] + secret.Marker + want[strings.Index(want, "»")+len("»"):]
		}
		if got, count := secret.Mask(unmarked(sample)); got != want || count != strings.Count(sample, "«") {
			t.Errorf("got  %.200q (%d)\nwant %.200q", got, count, want)
		}
	}
}

func TestMaskLeavesOrdinaryText(t *testing.T) {
	t.Parallel()
	for _, text := range harmless {
		if got, count := secret.Mask(text); got != text || count != 0 {
			t.Errorf("got  %q (%d)\nwant %q", got, count, text)
		}
	}
}

func TestATokenIsMaskedInAnyCompany(t *testing.T) {
	t.Parallel()
	piece := rapid.SampledFrom(append([]string{" ", "\n", `"`, "=", ":", "@", "://", "password", "token ", secret.Marker}, harmless...))
	proptest.Check(t, func(t *rapid.T) {
		before, after := rapid.SliceOfN(piece, 0, 6).Draw(t, "before"), rapid.SliceOfN(piece, 0, 6).Draw(t, "after")
		masked, _ := secret.Mask(strings.Join(before, "") + " ghp_" + random + strings.Join(after, ""))
		if strings.Contains(masked, random) {
			t.Fatalf("the token survives in %q", masked)
		}
		if again, count := secret.Mask(masked); again != masked || count != 0 {
			t.Fatalf("masking %q again gives %q", masked, again)
		}
	})
}

func FuzzMask(f *testing.F) {
	for _, sample := range append(secrets, harmless...) {
		f.Add(unmarked(sample))
	}
	f.Fuzz(func(t *testing.T, text string) {
		masked, count := secret.Mask(text)
		if (count == 0) != (masked == text) {
			t.Fatalf("%d secrets, yet %q became %q", count, text, masked)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	for name, text := range map[string]string{
		"note":        "Dedupe webhooks by event id: the provider retries for three days, see internal/billing/webhook.go and https://example.com/docs",
		"assignments": strings.Repeat("password=$A(", 1<<13),
		"prefixes":    strings.Repeat("sk-", 1<<15),
		"urls":        strings.Repeat("://", 1<<15),
		"jwts":        strings.Repeat("eyJ-", 1<<15),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				secret.Mask(text)
			}
		})
	}
}
