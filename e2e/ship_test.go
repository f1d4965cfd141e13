//go:build e2e

package e2e

import (
	"runtime"
	"testing"
)

// TestEveryWayToInstall runs the main job outside the checkout.
func TestEveryWayToInstall(t *testing.T) {
	s := newShell(t)
	platform := runtime.GOOS + "/" + runtime.GOARCH
	s.run(`here=$PWD; mkdir origin; cd $ROOT; go run ./scripts/dist -o $here/dist ` + platform + `
		git ls-files -z --cached --others --exclude-standard | tar -c --null -T - --ignore-failed-read | tar -x -C $here/origin
		cd $here/origin; git init -q; git add .; git commit -qm all
		cd ../dist; sha256sum -c checksums.txt`)
	const job = ` template demo -n platform $ROOT/charts/cluster --post-renderer-args=--rules=$ROOT/charts/cluster/laytime.yaml --post-renderer `
	const check = ` | laytime diff --exit-code $ROOT/testdata/golden/cluster-default.yaml -`

	s.contains(s.run("tar -xf dist/laytime_*.tar.gz; ./laytime version; helm3"+job+"./laytime"+check), "laytime v0.")
	s.run("git clone -q origin clone; (cd clone; CGO_ENABLED=0 GOBIN=$PWD/../gobin go install -trimpath ./cmd/laytime); helm3" + job + "gobin/laytime" + check)
	for _, source := range []string{"dist/laytime-*.tgz", "file://$PWD/origin"} {
		s.run("helm4 plugin install --verify=false " + source + "; helm4" + job + "laytime" + check + "; helm4 plugin uninstall laytime")
	}
	s.contains(s.run("laytime completion bash; laytime __complete check --disable ''"), "__start_laytime", "rule-expired")
}
