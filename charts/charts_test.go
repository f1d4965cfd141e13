// Package charts holds example charts, each with its rule files.
package charts

import (
	"bytes"
	"path/filepath"
	"testing"

	"helm.sh/helm/v3/pkg/postrender"

	"github.com/laytime/laytime/internal/testenv"
	"github.com/laytime/laytime/internal/testenv/helmsdk"
	"github.com/laytime/laytime/render"
	"github.com/laytime/laytime/rules"
)

var _ postrender.PostRenderer = render.Renderer{}

func TestGolden(t *testing.T) {
	tests := []struct {
		golden, chart, values string
		rules                 string
		params                map[string]string
		// piped stands for helm template | laytime, as Helm 3 keeps hooks from a post-renderer.
		piped bool
	}{
		{golden: "cluster-input", chart: "cluster"},
		{golden: "cluster-default", chart: "cluster", values: "default", rules: "cluster/laytime.yaml"},
		{golden: "cluster-old-flux", chart: "cluster", values: "old-flux", rules: "cluster/laytime.yaml"},
		{golden: "cluster-monitoring", chart: "cluster", values: "monitoring", rules: "cluster/laytime.yaml"},
		{golden: "dns", chart: "dns", rules: "dns/laytime.yaml", piped: true},
		{golden: "dns-release", chart: "cluster", values: "old-flux", rules: "dns/laytime.yaml"},
		{golden: "control-plane", chart: "control-plane", rules: "control-plane/laytime.yaml", params: map[string]string{"pause": "90s"}, piped: true},
		{golden: "tls-bootstrap-off", chart: "installer", values: "default", rules: "installer/tls-bootstrap.yaml"},
		{golden: "tls-bootstrap-on", chart: "installer", values: "tls-bootstrap", rules: "installer/tls-bootstrap.yaml", params: map[string]string{"tlsBootstrap": "true"}},
		{golden: "lend-time", chart: "installer", rules: "installer/lend-time.yaml"},
	}
	for _, tt := range tests {
		t.Run(tt.golden, func(t *testing.T) {
			call := helmsdk.Call{Release: "demo", Namespace: "platform", Chart: tt.chart}
			if tt.values != "" {
				call.Values.ValueFiles = []string{filepath.Join(tt.chart, "ci", tt.values+"-values.yaml")}
			}
			var renderer render.Renderer
			if tt.rules != "" {
				renderer.Rules = testenv.Must(rules.Load(tt.params, tt.rules))(t)
				if !tt.piped {
					call.PostRenderer = renderer
				}
			}
			got := testenv.Must(call.Template())(t)
			if tt.piped {
				got = testenv.Must(renderer.Run(bytes.NewBufferString(got)))(t).String()
			}
			testenv.Golden(t, filepath.Join("..", "testdata", "golden", tt.golden+".yaml"), got)
		})
	}
}
