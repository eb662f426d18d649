// Package cloud judges the clients of cloud and infrastructure services.
// It is linked into the stock module: see ../README.md.
package cloud

import "cchost/pdk"

// Handlers has the code of each program whose spec cannot say it all.
var Handlers = pdk.Handlers{
	// specs/aws.toml
	"aws": aws,

	// specs/az.toml
	"az": az,

	// specs/gcloud.toml
	"bq":     bq,
	"gcloud": gcloud,
	"gsutil": gsutil,

	// specs/helm.toml
	"helm": helm,

	// specs/infrastructure.toml
	"cdk":        checkValues,
	"pulumi":     pulumi,
	"terragrunt": terragrunt,

	// specs/kubernetes.toml
	"argocd": argocd,

	// specs/platforms.toml
	"firebase":   firebase,
	"flyctl":     flyctl,
	"heroku":     heroku,
	"netlify":    checkValues,
	"serverless": checkValues,
	"supabase":   supabase,
	"vercel":     vercel,
	"wrangler":   wrangler,

	// specs/secrets.toml
	"vault": vault,

	// specs/terraform.toml
	"terraform": terraform,
}
