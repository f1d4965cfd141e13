package diff

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/laytime/laytime/internal/value"
)

// Lists whose key ends in one of these are sequences: extraEnv as much as env.
var orderedSuffixes = strings.Fields("args command env envvars envfrom initcontainers valuesfrom valuesfiles postrenderers patches " +
	"rules ingress egress steps tasks stages middlewares http routes filters variables")

// Lists under these keys are sets wherever they stand.
var setKeys = strings.Fields("accessModes containers dependsOn dnsNames finalizers hostAliases hostnames hosts imagePullSecrets " +
	"ipAddresses matchExpressions matchNames nodeSelectorTerms ownerReferences ports tolerations topologySpreadConstraints " +
	"usages volumeMounts volumes")

// Lists under these keys are sets in the API groups below, and may be anything
// in a custom resource.
var (
	standardSetKeys = strings.Fields("add addresses apiGroups apiVersions categories clusterRoleSelectors drop egress except " +
		"externalIPs from healthChecks ingress loadBalancerSourceRanges matchFields namespaces nonResourceURLs operations paths " +
		"policyTypes preferredDuringSchedulingIgnoredDuringExecution required requiredDuringSchedulingIgnoredDuringExecution " +
		"resourceNames resources rules secrets shortNames subjects supplementalGroups tls to values verbs volumeDevices")
	standardGroups = strings.Fields("rbac.authorization.k8s.io networking.k8s.io admissionregistration.k8s.io apiextensions.k8s.io " +
		"kustomize.toolkit.fluxcd.io")
)

// orderCounts reports whether the list under a key is a sequence. A list that
// is not known is one unless its items have names: showing a harmless
// reordering is better than hiding one that matters.
func (w *walker) orderCounts(key string, named bool) bool {
	group := w.object.Group()
	switch {
	case slices.Contains(standardSetKeys, key) && (!strings.Contains(group, ".") || slices.Contains(standardGroups, group)):
		return false
	case slices.ContainsFunc(orderedSuffixes, func(suffix string) bool { return strings.HasSuffix(strings.ToLower(key), suffix) }):
		return true
	default:
		return !named && !slices.Contains(setKeys, key)
	}
}

func nameOf(item *value.Value) string {
	if name := item.Get("name"); name != nil {
		return name.Str()
	}
	return item.Get("metadata", "name").Str()
}

// names returns the items' names, or false unless each has one of its own.
func names(items []*value.Value) ([]string, bool) {
	all, seen := make([]string, len(items)), make(map[string]bool, len(items))
	for i, item := range items {
		if all[i] = nameOf(item); all[i] == "" || seen[all[i]] {
			return nil, false
		}
		seen[all[i]] = true
	}
	return all, true
}

// fingerprint is equal for values that differ only in orders that do not count.
func (w *walker) fingerprint(key string, v *value.Value) string {
	if v.IsScalar() {
		return v.Kind.String() + v.Str()
	}
	parts := make([]string, 0, v.Len())
	for _, e := range v.Entries {
		parts = append(parts, value.Quote(e.Key)+value.Quote(w.fingerprint(e.Key, e.Value)))
	}
	for _, item := range v.Items {
		parts = append(parts, value.Quote(w.fingerprint("", item)))
	}
	if _, named := names(v.Items); v.Kind == value.Map || !w.orderCounts(key, named) {
		slices.Sort(parts)
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "")))
	return v.Kind.String() + hex.EncodeToString(sum[:])
}

func (w *walker) compareLists(old, now []*value.Value) {
	if slices.EqualFunc(old, now, value.Equal) {
		return
	}
	oldKeys, oldNamed := names(old)
	nowKeys, nowNamed := names(now)
	named := oldNamed && nowNamed
	if !named {
		oldKeys, nowKeys = w.fingerprints(old), w.fingerprints(now)
	}
	partner, added := match(oldKeys, nowKeys)
	if !named {
		added = pairLeftovers(old, now, partner, added)
	}
	step := func(i int, item *value.Value) value.Step {
		if named {
			return value.Item(i, nameOf(item))
		}
		return value.Item(i, "")
	}

	if w.orderCounts(w.path[len(w.path)-1].Key, named) {
		w.compareOrder(old, now, partner, named)
	}
	for i, j := range partner {
		if j < 0 {
			w.at(step(i, old[i]), old[i], nil)
		}
	}
	for _, j := range added {
		w.at(step(j, now[j]), nil, now[j])
	}
	for i, j := range partner {
		if j >= 0 && (named || oldKeys[i] != nowKeys[j]) {
			w.at(step(j, now[j]), old[i], now[j])
		}
	}
}

func (w *walker) fingerprints(items []*value.Value) []string {
	prints := make([]string, len(items))
	for i, item := range items {
		prints[i] = w.fingerprint("", item)
	}
	return prints
}

// match returns for each old key the position of its new one, or -1, and the
// positions of the new keys that are left. Equal keys pair off in order.
func match(old, now []string) (partner, added []int) {
	free := make(map[string][]int, len(now))
	for j, key := range now {
		free[key] = append(free[key], j)
	}
	partner, taken := make([]int, len(old)), make([]bool, len(now))
	for i, key := range old {
		if partner[i] = -1; len(free[key]) > 0 {
			partner[i], free[key] = free[key][0], free[key][1:]
			taken[partner[i]] = true
		}
	}
	for j := range now {
		if !taken[j] {
			added = append(added, j)
		}
	}
	return partner, added
}

// pairLeftovers takes as many maps gone as came for the same maps, edited, so
// that the edit is shown and not both maps. It returns what is still added.
func pairLeftovers(old, now []*value.Value, partner, added []int) []int {
	var gone []int
	for i, j := range partner {
		if j < 0 {
			gone = append(gone, i)
		}
	}
	if !slices.EqualFunc(gone, added, func(i, j int) bool {
		return old[i].Is(value.Map) && now[j].Is(value.Map) && nameOf(old[i]) == nameOf(now[j]) || len(old) == 1 && len(now) == 1
	}) {
		return added
	}
	for n, i := range gone {
		partner[i] = added[n]
	}
	return nil
}

func (w *walker) compareOrder(old, now []*value.Value, partner []int, named bool) {
	common := slices.DeleteFunc(slices.Clone(partner), func(j int) bool { return j < 0 })
	if slices.IsSorted(common) {
		return
	}
	label := func(item *value.Value) *value.Value {
		if named {
			return value.NewString(nameOf(item))
		}
		return item
	}
	before, after := value.NewList(), value.NewList()
	for i, j := range partner {
		if j >= 0 {
			before.Items = append(before.Items, label(old[i]))
		}
	}
	slices.Sort(common)
	for _, j := range common {
		after.Items = append(after.Items, label(now[j]))
	}
	w.add(Reordered, before, after)
}
