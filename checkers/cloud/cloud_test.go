package cloud

import (
	"slices"
	"testing"

	"cchost/pdk"
	"cchost/pdk/pack/packtest"
)

func init() { pdk.Register(Handlers) }

// Users' rules name these ids.
func TestIDs(t *testing.T) {
	packtest.Open(t, "").WantIDs(map[string]string{
		"aws ec2 describe-vpcs":                       "aws.ec2.describe-vpcs",
		"aws ec2 delete-vpc --vpc-id v":               "aws.ec2.delete-vpc",
		"aws kafka delete-cluster":                    "aws.kafka.delete-cluster",
		"aws s3 ls --endpoint http://localhost":       "aws.s3.ls.endpoint",
		"aws s3 sync a s3://b --delete":               "aws.s3.sync.delete",
		"gcloud compute instances delete web --quiet": "gcloud.compute.instances.delete",
		"az group delete -n demo":                     "az.group.delete",
		"tofu destroy":                                "terraform.destroy",
		"helm delete web":                             "helm.uninstall",
		"helm list --kube-apiserver https://a":        "helm.list.endpoint",
	})
}

func TestUnknownValues(t *testing.T) {
	src := packtest.Read(t, ".")
	for command, want := range map[string]bool{
		"aws s3 ls s3://b/" + pdk.Any:                                   true,
		"aws s3 ls --profile " + pdk.Any:                                true,
		"aws logs filter-log-events --start-time " + pdk.Number + "000": true,
		"aws ec2 describe-instances --instance-ids " + pdk.Any:          false,
		"aws iam get-role --role-name " + pdk.Token + "://a":            false,
		"aws ec2 describe-vpcs --filters Name=" + pdk.Any:               false,
		"gcloud run services list --project " + pdk.Any:                 true,
		"gcloud run services list --region " + pdk.Any:                  false,
		"az vm list -g " + pdk.Token:                                    true,
		"az vm list -g " + pdk.Any:                                      false,
		"helm template a -f values/" + pdk.Any:                          false,
	} {
		if got := !slices.ContainsFunc(packtest.Check(src, command).Effects, func(e pdk.Effect) bool { return e.Kind == pdk.Unknown }); got != want {
			t.Errorf("%q: understood is %v", command, got)
		}
	}
}

func TestShowsPlainFields(t *testing.T) {
	for format, want := range map[string]bool{
		"value(status.url)": true, "table(name, zone.basename())": true,
		"": false, "json": false, "json()": false, "value(name,metadata)": false, "value(name) json(spec)": false,
	} {
		if got := showsPlainFields(format); got != want {
			t.Errorf("showsPlainFields(%q) = %v", format, got)
		}
	}
}

func FuzzCheck(f *testing.F) {
	packtest.Fuzz(f,
		"aws s3 mv a s3://b/ --recursive", "aws s3 sync s3://a . --dryrun", "aws a b --c=file://~/d e@=file://f,g", "aws configure get a.b",
		"gcloud beta run services describe a --format=value(name)", "gcloud a b delete c", "gsutil -m cp gs://a/b c/",
		"az a keys list -n=@b", "tofu -chdir=a state list", "aws rds-data execute-statement --sql=a", "az rest -m get -u /subscriptions?a", "terraform fmt -write=false -diff a", "helm template a --set-file b=c,d -f e,-",
	)
}
