package check

import (
	"strings"

	"github.com/laytime/laytime/internal/field"
	"github.com/laytime/laytime/internal/value"
)

// harmfulValue looks at overlay patches too, as their values end up in a release.
func harmfulValue(in *Input) (findings []Finding) {
	for _, o := range in.Objects {
		for site, s := range field.Written(o) {
			f, effect := site.Field, ""
			switch {
			case !s.Known():
			case f.Type == field.Duration && s.Overflows():
				findings = append(findings, found(Error, o, site.Path, "%s is %s, which overflows a duration and stops Flux from reading any %s", f.Name, s, o.Kind).
					fix("write at most 2562047h"))
			case s.N != 0:
			case f.Name == "activeDeadlineSeconds":
				effect = "it expires at once"
			case f.Type != field.Duration:
			case !strings.HasSuffix(f.Name, "timeout"):
				effect = "Flux schedules no next try"
			case f.Kind == field.Kustomization:
				effect = "Flux waits 30s"
			default:
				effect = "every wait under it fails at once"
			}
			if effect != "" {
				findings = append(findings, found(Error, o, site.Path, "%s is %s, which does not mean no limit: %s", f.Name, s, effect).
					fix("write a value above zero"))
			}
		}
	}
	return findings
}

// untuned are the fields of a HelmRelease that came late and are not in the table.
var untuned = []struct{ name, flux string }{{"test.filters", "2.2"}, {"chartRef", "2.3"}, {"healthCheckExprs", "2.8"}}

// apiReleases gives the first Flux to serve each API version of a HelmRelease.
var apiReleases = map[string]string{"v2beta2": "2.2", "v2": "2.3"}

func fieldTooNew(in *Input) (findings []Finding) {
	version := &in.Controller.Version
	for _, o := range in.Objects {
		if field.KindOf(o) != field.HelmRelease {
			continue
		}
		needs := func(path value.Path, name, flux string) {
			if !version.Has(flux) {
				findings = append(findings, found(Error, o, path, "%s came with Flux %s, and %s rejects or drops it", name, flux, version).
					fix("do without it, or upgrade Flux to %s", flux))
			}
		}
		needs(value.Keys("apiVersion"), "API version "+o.Version(), apiReleases[o.Version()])
		for _, late := range untuned {
			if path, _ := value.ParseDotted("spec." + late.name); o.Root.At(path).IsSet() {
				needs(path, late.name, late.flux)
			}
		}
		for site := range field.Written(o) {
			f := site.Field
			if needs(site.Path, f.Name, f.Flux); version.Has(f.Flux) && !in.Controller.Knows(f, o) {
				findings = append(findings, found(Error, o, site.Path, "%s came with API version %s, and %s rejects or drops it", f.Name, f.API, o.Version()).
					fix("move the object to %s/%s", f.Kind.Group, f.API))
			}
		}
	}
	return findings
}
