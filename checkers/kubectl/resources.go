package main

import (
	"slices"
	"strings"

	"cchost/checkers/internal/is"
	"cchost/pdk"
)

// shortNames has Kubernetes' own, as `kubectl api-resources` lists them.
const shortNames = ` cm=configmap cs=componentstatus ep=endpoint ev=event limits=limitrange ns=namespace no=node pvc=persistentvolumeclaim
 pv=persistentvolume po=pod rc=replicationcontroller quota=resourcequota sa=serviceaccount svc=service crd=customresourcedefinition
 crds=customresourcedefinition ds=daemonset deploy=deployment rs=replicaset sts=statefulset hpa=horizontalpodautoscaler cj=cronjob
 csr=certificatesigningrequest ing=ingress netpol=networkpolicy pdb=poddisruptionbudget pc=priorityclass sc=storageclass `

// kindOf returns the one name for all the spellings of a type: po, Pods and pods.v1. are all pod.
func kindOf(name string) string {
	if !pdk.Known(name) {
		return name
	}
	name, _, _ = strings.Cut(strings.ToLower(strings.TrimSpace(name)), ".")
	if _, rest, isShort := strings.Cut(shortNames, " "+name+"="); isShort {
		return strings.Fields(rest)[0]
	}
	switch {
	case strings.HasSuffix(name, "ies"):
		return strings.TrimSuffix(name, "ies") + "y"
	case strings.HasSuffix(name, "sses"), strings.HasSuffix(name, "uses"), strings.HasSuffix(name, "ches"), strings.HasSuffix(name, "xes"):
		return strings.TrimSuffix(name, "es")
	case strings.HasSuffix(name, "ss"), strings.HasSuffix(name, "us"):
		return name
	}
	return strings.TrimSuffix(name, "s")
}

// inAll is what the category "all" stands for.
const inAll = "pod service daemonset deployment replicaset statefulset horizontalpodautoscaler job cronjob replicationcontroller"

// maxObjects bounds the equivalents of one call.
const maxObjects = 200

// addEquivalents spells the call once for each object, as TYPE or TYPE NAME with the type's one name.
func addEquivalents(c *pdk.Call) {
	if kind := rawKind(c.Value("--raw")); kind != "" {
		c.Amounts(c.Verb, kind)
	}
	takesPod := is.OneOf(c.Verb, "logs attach port-forward exec")
	switch {
	case len(c.Operands) == 0:
	case takesPod:
		kind, name, isTyped := strings.Cut(c.Operands[0], "/")
		if !isTyped {
			kind, name = "pod", kind
		}
		rest := slices.Clone(c.Operands[1:])
		if c.Separated && c.AfterDashes < len(c.Operands) {
			rest = slices.Insert(rest, len(rest)-c.AfterDashes, "--")
		}
		c.Amounts(c.Verb, slices.Concat([]string{kindOf(kind) + "/" + name}, rest)...)
	case c.Verb == "drain" || c.Verb == "cordon" || c.Verb == "uncordon":
		for _, node := range c.Operands[:min(len(c.Operands), maxObjects)] {
			c.Amounts(c.Verb, node[strings.IndexByte(node, '/')+1:])
		}
	case slices.Contains(objectVerbs, group(c)):
		for _, object := range objectsOf(c.Operands) {
			if len(c.Equivalents) == maxObjects {
				c.Amounts(c.Verb, pdk.Token, pdk.Token)
				break
			}
			c.Amounts(c.Verb, object...)
		}
	}
}

// objectsOf takes apart TYPE[,TYPE...] [NAME...] and TYPE/NAME..., and gives each object the operands that follow them.
func objectsOf(operands []string) (objects [][]string) {
	typed := slices.IndexFunc(operands, func(operand string) bool { return !strings.Contains(operand, "/") || strings.Contains(operand, "=") })
	if typed < 0 {
		typed = len(operands)
	}
	for _, operand := range operands[:typed] {
		kind, name, _ := strings.Cut(operand, "/")
		objects = append(objects, slices.Concat([]string{kindOf(kind), name}, operands[typed:]))
	}
	if typed > 0 {
		return objects
	}
	list, names := operands[0], operands[1:]
	for strings.HasSuffix(list, ",") && len(names) > 0 {
		list, names = list+names[0], names[1:]
	}
	for name := range strings.SplitSeq(list, ",") {
		kinds := []string{kindOf(name)}
		if kinds[0] == "all" {
			kinds = append(kinds, strings.Fields(inAll)...)
		}
		for _, kind := range kinds {
			objects = append(objects, slices.Concat([]string{kind}, names))
		}
	}
	return objects
}

// rawKind returns the type in a path such as /api/v1/namespaces/x/secrets or /apis/apps/v1/deployments, or "".
func rawKind(path string) string {
	path, _, _ = strings.Cut(path, "?")
	segments := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	switch {
	case len(segments) > 2 && segments[0] == "api":
		segments = segments[2:]
	case len(segments) > 3 && segments[0] == "apis":
		segments = segments[3:]
	default:
		return ""
	}
	if len(segments) > 2 && segments[0] == "namespaces" {
		segments = segments[2:]
	}
	return kindOf(segments[0])
}
